"""What proposes tokens without torch, and how far ahead."""
