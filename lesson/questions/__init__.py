"""One definition of each question, for learner and class alike."""
