"""MkDocs calls these. They make the navigation, add the API's names to the search, and check the finished site's links."""

import html
import json
import re
import shutil
from pathlib import Path
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

from mkdocs.exceptions import PluginError


def on_config(config):
    """Orders the manual's pages as the README's table of pages does. Any that it lacks come last."""
    pages = Path(config["docs_dir"])
    table = "".join(re.findall(r"^\| \[[^|]*", (pages / "README.md").read_text(), re.M))
    found = [str(page.relative_to(pages)) for page in sorted(pages.glob("docs/*.md")) + sorted(pages.glob("*.md"))]
    order = sorted(found, key=lambda page: (page not in table, table.find(page)))
    order.remove("README.md")
    config["nav"] = ["README.md", {"API reference": "api/index.html"}, *order]
    config["theme"].static_templates.discard("404.html")  # It works only at a server's root.


def on_page_markdown(markdown, **_):
    return markdown.replace("LICENSE)", "LICENSE.txt)")  # A browser would not show a file without a suffix.


def on_page_content(content, **_):
    """In a table's code, GitHub's Markdown reads an escaped bar as a bar, and Python's does not."""
    return re.sub(r"<td.*?</td>", lambda cell: cell[0].replace(r"\|", "|"), content)


def members_of(compound, scope):
    """Yields the public members and enumerators, each after its qualified name."""
    for member in compound.findall(".//memberdef[@prot='public']"):
        name = scope + member.findtext("name")
        yield name, member
        yield from ((f"{name}::{value.findtext('name')}", value) for value in member.iter("enumvalue"))


def api_entries(folder):
    """Yields a search entry for each file, namespace, class and member that has a comment.

    Doxygen refuses most public names that have none. This refuses the rest: namespaces, types and enumerators.
    """

    def entry(node, title, location):
        paragraphs = node.findall("briefdescription/para") + node.findall("detaileddescription/para")
        for space in node.iter("sp"):
            space.text = " "
        text = " ".join(" ".join("".join(paragraph.itertext()) for paragraph in paragraphs).split())
        is_required = node.tag == "enumvalue" or node.tag == "compounddef" and title.startswith("orime::")
        if is_required and not text and node.get("prot") != "private":
            raise PluginError(f"{title} has no comment")
        return {"name": title.rpartition("::")[2], "title": title, "text": text, "location": f"api/{location}"}

    for file in sorted(folder.glob("*.xml")):
        for compound in ElementTree.parse(file).iter("compounddef"):
            name, kind = compound.findtext("compoundname"), compound.get("kind")
            own = entry(compound, name, compound.get("id") + ".html")
            if kind == "page" or not own["text"]:
                continue
            yield own
            members = {}
            for title, member in members_of(compound, "" if kind == "file" else f"{name}::"):
                page, anchor = member.get("id").rsplit("_1", 1)
                made = entry(member, title, f"{page}.html#{anchor}")
                if title in members:  # Overloads share the entry of the first.
                    members[title]["text"] += " " + made["text"]
                elif made["text"] and not title.endswith(f"::{own['name']}"):
                    members[title] = made
            yield from members.values()


def manual_entries(site):
    """Yields MkDocs's entries for sections, each under its page's title. A page's own entry would repeat their text."""
    titles = {}
    for entry in json.loads((site / "search/search_index.json").read_text())["docs"]:
        page, _, anchor = entry["location"].partition("#")
        heading = html.unescape(entry["title"])
        title = titles.setdefault(page, heading)
        if anchor:
            yield {**entry, "title": title if heading == title else f"{title} › {heading}"}


def broken_links(site):
    """Yields each link to a missing file or anchor, and each script, style or image that is not in the site."""
    pages = {page: page.read_text() for page in site.rglob("*.html")}
    anchors = {page: set(re.findall(r'\s(?:id|name)="([^"]*)"', text)) for page, text in pages.items()}
    for page, text in pages.items():
        for tag, link in re.findall(r'<(a|img|link|script)\s(?:[^>]*?\s)?(?:href|src)="([^"]*)"', text):
            url = urlsplit(html.unescape(link))
            target = (page.parent / unquote(url.path)).resolve() if url.path else page
            if url.scheme or url.netloc:
                is_sound = tag == "a"
            else:
                is_sound = target.is_file() and (not url.fragment or url.fragment in anchors.get(target, ()))
            if not is_sound:
                yield f"{page.relative_to(site)}: {link}"


def on_post_build(config):
    site = Path(config["site_dir"]).resolve()
    shutil.copy("/usr/share/javascript/jquery/jquery.min.js", site / "js")
    entries = [*manual_entries(site), *api_entries(Path(config["docs_dir"]).parent / "xml")]
    (site / "search/entries.js").write_text(f"const entries = {json.dumps(entries)};\n")
    if broken := sorted(set(broken_links(site))):
        raise PluginError("\n".join(["these links are broken:", *broken]))
