// The search page. MkDocs's own needs a server, and drops common words such as `when` and `with`, which are names here.
lunr.tokenizer.separator = /[^\p{L}\p{N}_]+/u;

const index = lunr(function () {
    this.pipeline.remove(lunr.stopWordFilter);
    this.field("name", {boost: 30});
    this.field("title", {boost: 5});
    this.field("text");
    entries.forEach((entry, id) => this.add({...entry, id}));
});

const input = document.getElementById("mkdocs-search-query");
const results = document.getElementById("mkdocs-search-results");

function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

function excerpt(text, word) {
    const start = text.lastIndexOf(" ", Math.max(0, text.toLowerCase().indexOf(word) - 80)) + 1;
    return (start > 0 ? "… " : "") + text.slice(start, start + 240) + (start + 240 < text.length ? " …" : "");
}

// Each word must begin some word of an entry, and a whole word counts for more.
function search() {
    const stems = lunr.tokenizer(input.value).map(word => lunr.stemmer(word).toString());
    if (stems.length === 0) return results.replaceChildren();
    const {presence, wildcard} = lunr.Query;
    const hits = index.query(query => {
        query.term(stems, {usePipeline: false, boost: 10});
        query.term(stems, {usePipeline: false, presence: presence.REQUIRED, wildcard: wildcard.TRAILING});
    });
    results.replaceChildren(...hits.slice(0, 40).map(hit => entries[hit.ref]).map(({location, title, text}) =>
        element("article", {},
            element("h3", {}, element("a", {href: location}, title)),
            element("p", {}, excerpt(text, stems[0])))));
    if (hits.length === 0) results.append(results.dataset.noResultsText);
}

input.value = new URLSearchParams(location.search).get("q") ?? "";
input.addEventListener("input", search);
search();
