"""The evaluation lab: tasks in closed worlds, graded by what really happened."""
