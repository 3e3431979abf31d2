"""What a planner does with a plan that is loaded: change it, count it again and print it."""
