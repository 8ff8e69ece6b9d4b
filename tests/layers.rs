//! Imports point down the layers, and no files import one another in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{ItemUse, UseTree};

const LAYERS: [&[&str]; 11] = [
    &["music", "som", "stats"],
    &["hearing", "tonal", "files"],
    &["timbre", "library"],
    &["sounds", "motifs"],
    &["controls"],
    &["preset"],
    &["engine"],
    &["session"],
    &["editor"],
    &["window"],
    &["plugin", "live", "cli"],
];

/// A path from the crate's root, such as `["engine", "time", "Clock"]`.
type Name = Vec<String>;

/// The paths in one file, as they are written.
#[derive(Default)]
struct Paths {
    used: Vec<Name>,
    in_code: Vec<Name>,
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &ItemUse) {
        self.used.extend(branches(&item.tree));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.in_code.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn branches(tree: &UseTree) -> Vec<Name> {
    match tree {
        UseTree::Path(path) => {
            branches(&path.tree).iter().map(|rest| [&[path.ident.to_string()], &rest[..]].concat()).collect()
        }
        UseTree::Name(name) if name.ident == "self" => vec![Vec::new()],
        UseTree::Name(name) => vec![vec![name.ident.to_string()]],
        UseTree::Rename(name) => vec![vec![name.ident.to_string()]],
        UseTree::Glob(_) => vec![Vec::new()],
        UseTree::Group(group) => group.items.iter().flat_map(branches).collect(),
    }
}

/// The files of a crate, by module.
struct Crate(BTreeMap<Name, Paths>);

impl Crate {
    fn of<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let module = |(file, text): (&str, &str)| {
            let parts = file.trim_end_matches(".rs").split(['/', '\\']);
            let mut paths = Paths::default();
            paths.visit_file(&syn::parse_file(text).unwrap());
            (parts.filter(|part| !["mod", "lib"].contains(part)).map(str::to_owned).collect(), paths)
        };
        Self(files.into_iter().map(module).collect())
    }

    fn ours() -> Self {
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let read = |entry: walkdir::DirEntry| {
            let name = entry.path().strip_prefix(&source).unwrap().to_str().unwrap().to_owned();
            let is_module = name.ends_with(".rs") && !name.starts_with("bin");
            is_module.then(|| (name, std::fs::read_to_string(entry.path()).unwrap()))
        };
        let files: Vec<_> = walkdir::WalkDir::new(&source).into_iter().flatten().filter_map(read).collect();
        Self::of(files.iter().map(|(name, text)| (name.as_str(), text.as_str())))
    }

    /// The module that defines what `path` means in `module`, through any re-exports.
    fn definer(&self, module: &[String], path: &[String]) -> Name {
        let Some((first, rest)) = path.split_first() else { return module.to_vec() };
        let child = [module, &path[..1]].concat();
        let is_import = |used: &&Name| used.len() > 1 && used.last() == Some(first) && used[0] != *first;
        match first.as_str() {
            "crate" => self.definer(&[], rest),
            "super" => self.definer(&module[..module.len() - 1], rest),
            _ if self.0.contains_key(&child) => self.definer(&child, rest),
            _ => match self.0.get(module).and_then(|paths| paths.used.iter().find(is_import)) {
                Some(used) => self.definer(module, &[used, rest].concat()),
                None => module.to_vec(),
            },
        }
    }

    fn imports(&self, module: &Name) -> BTreeSet<Name> {
        let Paths { used, in_code } = &self.0[module];
        // A folder's own file passes on what its files define, and imports only what its code names.
        let from_outside = used.iter().filter(|path| ["crate", "super"].contains(&path[0].as_str()));
        let definers = from_outside.chain(in_code).map(|path| self.definer(module, path));
        definers.filter(|definer| definer != module).collect()
    }

    fn upward_imports(&self) -> Vec<String> {
        let height = |module: &Name| {
            let height = LAYERS.iter().position(|layer| layer.contains(&module[0].as_str()));
            height.unwrap_or_else(|| panic!("{} is in no layer", module[0]))
        };
        let modules = self.0.keys().filter(|module| !module.is_empty());
        let pairs = modules.flat_map(|from| self.imports(from).into_iter().map(move |to| (from, to)));
        let upward = pairs.filter(|(from, to)| height(to) > height(from));
        upward.map(|(from, to)| format!("{} imports {}", from.join("::"), to.join("::"))).collect()
    }

    /// Each group of files that reach one another.
    fn circles(&self) -> BTreeSet<Vec<String>> {
        let imports: BTreeMap<_, _> = self.0.keys().map(|module| (module, self.imports(module))).collect();
        let reach = |module: &Name| {
            let mut reached = BTreeSet::new();
            let mut next = Vec::from_iter(&imports[module]);
            while let Some(module) = next.pop() {
                if reached.insert(module) {
                    next.extend(&imports[module]);
                }
            }
            reached
        };
        let reached: BTreeMap<_, _> = self.0.keys().map(|module| (module, reach(module))).collect();
        let circle = |module: &Name| -> Vec<String> {
            let mutual = reached[module].iter().filter(|other| reached[**other].contains(module));
            mutual.map(|other| other.join("::")).collect()
        };
        self.0.keys().map(circle).filter(|circle| !circle.is_empty()).collect()
    }
}

#[test]
fn no_module_imports_one_above_it() {
    assert_eq!(Crate::ours().upward_imports(), [""; 0]);
}

#[test]
fn no_files_import_one_another_in_a_circle() {
    assert_eq!(Crate::ours().circles(), BTreeSet::new());
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    for code in [
        "use crate::engine::Engine;",
        "use crate::{music, engine::Engine};",
        "use super::super::{engine};",
        "fn run() { crate::engine::Engine::new(); }",
    ] {
        let files = [("engine/mod.rs", ""), ("music/mod.rs", ""), ("som/map.rs", code)];
        assert_eq!(Crate::of(files).upward_imports(), ["som::map imports engine"], "{code}");
    }
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let folder = ("som/mod.rs", "mod a; mod b; pub use a::A; pub use b::B;");
    let files = |b| [folder, ("som/a.rs", "use super::B;"), ("som/b.rs", b)];
    assert!(Crate::of(files("")).circles().is_empty());
    assert_eq!(Vec::from_iter(Crate::of(files("use super::A;")).circles()), [["som::a", "som::b"]]);
}
