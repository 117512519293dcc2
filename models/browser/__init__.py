"""The model that runs in a learner's browser: numpy, around one product in WebAssembly."""
