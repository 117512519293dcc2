"""The lesson as a SCORM 1.2 package, which needs no folder index and no redirect."""

from html import escape

from export import licences, tools
from export.documents import Documents, flat_name
from export.tools import Files
from lesson.course import FOR_INSTRUCTORS, PAGES
from lesson.texts import FALLBACK, texts_for

_MANIFEST = """<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="draftlab" version="1"
    xmlns="http://www.imsproject.org/xsd/imscp_rootv1p1p2"
    xmlns:adlcp="http://www.adlnet.org/xsd/adlcp_rootv1p2">
  <metadata><schema>ADL SCORM</schema><schemaversion>1.2</schemaversion></metadata>
  <organizations default="course">
    <organization identifier="course">
      <title>Draftlab</title>
      <item identifier="lesson" identifierref="files"><title>Draftlab</title></item>
    </organization>
  </organizations>
  <resources>
    <resource identifier="files" type="webcontent" adlcp:scormtype="sco" href="index.html">
{files}
    </resource>
  </resources>
</manifest>
"""


def package(shared: Files, settings: dict[str, object]) -> bytes:
    """`shared` has a site's `app-` and `runtime-` folders, and `settings` its documents'."""
    maker = Documents(settings, None, flat=True)
    pages = (page for page in PAGES.values() if page.name not in FOR_INSTRUCTORS)
    documents = {flat_name(page.path): maker.page(page, FALLBACK, "") for page in pages}
    title, markup = texts_for(FALLBACK)("site.licences"), licences.markup(with_model=False)
    documents["licences.html"] = maker.plain("licences", FALLBACK, title, markup, translated=False)
    files = shared | {name: text.encode() for name, text in documents.items()}
    listed = "\n".join(f'      <file href="{escape(name)}"/>' for name in sorted(files))
    files["imsmanifest.xml"] = _MANIFEST.format(files=listed).encode()
    return tools.zipped(files, deflated=True)
