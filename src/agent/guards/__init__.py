"""Checks around the model, one to a file. Each may ask, remind or report; none forces an action."""
