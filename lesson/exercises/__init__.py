"""The coding exercise and the homework. The browser and the grader run the same checks."""
