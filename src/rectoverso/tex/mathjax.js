// MathJax's TeX input, set up as Anki sets it up, without a page or an output.

const loaded = new Set();

// The components expect the loader and the startup code of a browser; these stand in for them.
globalThis.MathJax = {
  version: "3.2.2",
  config: {},
  loader: { preLoad: (...names) => names.forEach((name) => loaded.add(name)), checkVersion() {} },
};
MathJax._ = {
  components: {
    package: { Package: { packages: loaded } },
    loader: {
      CONFIG: { paths: {}, dependencies: {} },
      Loader: {
        load(name) {
          throw { id: "BadRequire", message: `There is no extension ${name}` };
        },
      },
    },
  },
};

let shared = null;

function newDocument() {
  const { AllPackages } = MathJax._.input.tex.AllPackages;
  // Anki leaves out textmacros. The next two would paint a failure instead of reporting it, and
  // tagformat, which has no commands, would keep each document in memory for ever.
  const without = ["textmacros", "noerrors", "noundefined", "tagformat"];
  const tex = new MathJax._.input.tex_ts.TeX({
    packages: ["require", ...AllPackages.filter((name) => !without.includes(name))],
    formatError(jax, error) {
      throw error;
    },
  });
  // So would the class that mathtools registers for each document's tags.
  MathJax._.input.tex.Tags.TagsFactory.add(tex.parseOptions.options.tags, null);
  // Parsing finds every error; the filters that follow it only tidy up, in quadratic time.
  tex.postFilters.execute = () => true;
  // Proof trees ask the output for the width of their branches.
  const output = new MathJax._.core.OutputJax.AbstractOutputJax();
  output.getBBox = () => ({ w: 0 });
  const adaptor = MathJax._.adaptors.liteAdaptor.liteAdaptor();
  const { HTMLDocument } = MathJax._.handlers.html.HTMLDocument;
  return new HTMLDocument(adaptor.createDocument(), adaptor, { InputJax: tex, OutputJax: output });
}

// Null if the formula parses. Otherwise the error, and what each nested parser had left to read.
function judge(math, isolated) {
  return parse(math, isolated ? newDocument() : (shared ??= newDocument()));
}

function parse(math, document) {
  const tex = document.inputJax[0];
  try {
    tex.reset();
    tex.compile({ math, display: true, inputData: {}, state() {} }, document);
    return null;
  } catch (error) {
    if (error.retry) return parse(math, document); // an extension has just been set up
    const unread = tex.parseOptions.parsers.map((parser) => parser.string.slice(parser.i));
    return [error.id ?? "Internal", String(error.message), unread.reverse()];
  }
}

function names(kind) {
  const maps = Array.from(newDocument().inputJax[0].parseOptions.handlers.get(kind)._configuration);
  return maps.flatMap(({ item }) => (item.map ? Array.from(item.map.keys()) : []));
}
