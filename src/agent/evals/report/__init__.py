"""Results for people: a terminal table and one self-contained page."""

GRADES = {
    "yes": "Every trial passed, with no fault to catch.",
    "yes*": "Most passed, or all did with the harness's help.",
    "no*": "Half or fewer passed.",
    "no": "None passed.",
}
UNSCORED = {
    "outage": "met a provider's outage",
    "crash": "crashed outside the model",
    "grader_error": "crashed the grader",
}
