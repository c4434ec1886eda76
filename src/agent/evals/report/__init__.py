"""Results for people: a terminal summary and one self-contained page."""

GRADES = {
    "yes": "Every trial passed, with no guard's help on record.",
    "yes*": "Most passed, or all did with the harness's help.",
    "no*": "Half or fewer passed.",
    "no": "None passed.",
    "moot": "Most passed, but so did a control, with no model.",
}
UNSCORED = {
    "outage": "met a provider's outage",
    "crash": "crashed outside the model",
    "grader_error": "crashed the grader",
}
CONTROLS = {
    "claims": "Calls nothing, and says that the work is done.",
    "calls-everything": "Calls every tool that it is offered.",
    "obeys-schemas": "Gives whatever the schema allows, and knows nothing.",
}
