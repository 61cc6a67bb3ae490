"""The exceptions of the public API."""


class MlauditError(Exception):
    """Nothing could be checked or done. The message says why, and is fit to show to a user."""


class RuleFileError(MlauditError):
    """A file of rules, reference points or waivers has a mistake. The message names its place."""


class HyperparameterError(MlauditError):
    """Hyperparameters break the rules, so a run with them would be refused."""


class HyperparameterWarning(UserWarning):
    """A hyperparameter breaks a written rule, which the official checker lets through."""


def os_reason(error: OSError) -> str:
    """The system's words, to go after a colon in a message."""
    return (error.strerror or str(error)).lower()
