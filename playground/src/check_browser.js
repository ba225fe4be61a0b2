// A script of its own, in plain old JavaScript, as an old browser cannot even read the main one.
try {
  new RegExp("(?<=a)", "d");
  new DecompressionStream("gzip");
  new WebAssembly.Memory({initial: 0});
} catch (_) {
  document.body.textContent =
    "The ormsc playground needs a browser from 2023 or later, with WebAssembly switched on.";
}
