//! Imports point down the layers, never up.

use std::path::Path;

const LAYERS: [&[&str]; 8] = [
    &["som", "stats"],
    &["hearing", "tonal", "files"],
    &["sounds", "motifs", "library"],
    &["preset"],
    &["engine"],
    &["trainer"],
    &["editor"],
    &["plugin", "cli"],
];

#[test]
fn no_module_names_one_above_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (height, modules) in LAYERS.iter().enumerate() {
        for file in
            modules.iter().flat_map(|module| tonotope::files::find(&source.join(module), &["rs"]).unwrap())
        {
            let text = std::fs::read_to_string(&file).unwrap();
            for above in LAYERS[height + 1..].concat() {
                assert!(!text.contains(&format!("crate::{above}")), "{} imports {above}", file.display());
            }
        }
    }
}
