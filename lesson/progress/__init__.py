"""What a learner has done, and what comes back for review."""
