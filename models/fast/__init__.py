"""The fast path: Llama-style models on an x86 CPU. docs/performance.md says why it exists."""
