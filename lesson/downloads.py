"""What a site has for instructors to download, by its name in the site's folder."""

SCORM_PACKAGE = "draftlab-scorm.zip"


def autograder_name(language: str) -> str:
    return f"draftlab-gradescope-{language}.zip"
