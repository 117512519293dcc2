"""The published figures and papers that the explainer cites."""

PAPERS = {  # arXiv ids
    "stern": "1811.03115",
    "leviathan": "2211.17192",
    "chen": "2302.01318",
    "medusa": "2401.10774",
    "eagle": "2401.15077",
    "eagle3": "2503.01840",
}

FIGURES = {
    # Leviathan, Kalman and Matias, Table 4: T5-XXL, English to German, greedy.
    "t5_small": 3.4,
    "t5_large": 1.7,
    # Chen et al., on Chinchilla 70B.
    "chen_low": 2,
    "chen_high": 2.5,
    # EAGLE-3's Table 3: EAGLE in SGLang on an H100, Llama-3.1-8B.
    "quiet_batch": 2,
    "quiet_gain": 1.40,
    "busy_batch": 24,
    "busy_gain": 0.93,
}
