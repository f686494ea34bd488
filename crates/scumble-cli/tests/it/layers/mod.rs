//! Keeps every crate of the workspace a one-way stack of modules.
//!
//! Among the modules of any one parent there is no import cycle, where a module counts with all that is inside it. Imports
//! between a parent and its own children are free. A crate may also have a table that fixes the order of its top level.

mod imports;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;

use imports::{Import, Sources};

/// A crate's top-level modules, from the top row down. Each imports only from rows below its own, so the modules that
/// share a row know nothing of each other.
type Rows<'a> = &'a [&'a [&'a str]];

const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

const RENDERER: Rows<'_> = &[
    &["cuda"],
    &["headless", "warmer", "internal"],
    &["batch"],
    &["query"],
    &["renderer"],
    &["frame"],
    &["state"],
    &["passes", "drawables"],
    &["draws", "target"],
    &["shading"],
    &["view"],
    &["gpu_scene"],
    &["gpu"],
    &["shader"],
    &["stats"],
    &["error", "escape", "settings"],
];

const SCENE: Rows<'_> = &[
    &["internal"],
    &["measure", "robot"],
    &[
        "animation",
        "edges",
        "explosion",
        "figure",
        "framing",
        "history",
        "motion",
        "objects",
        "snap",
        "sunlight",
        "worlds",
    ],
    &["orbit", "order"],
    &["view"],
    &["scene"],
    &["list"],
    &["node"],
    &["splats"],
    &["guides", "highlight", "lidar", "light", "marks", "shapes"],
    &["warp"],
    &["camera", "environment", "material", "mesh", "sdf", "vector", "volume"],
    &[
        "color_map",
        "diagnostic",
        "dimension",
        "distortion",
        "drawing",
        "eye_dome",
        "ground",
        "section",
        "shadow",
        "skin",
        "standard_view",
        "texture",
    ],
    &["handle", "transform"],
    &["color"],
    &[
        "bounds",
        "circle",
        "error",
        "farthest",
        "file_stamp",
        "grown",
        "metadata",
        "scalars",
        "setters",
        "stamps",
        "style",
        "up",
    ],
];

const STACKS: &[(&str, Rows<'_>)] = &[("scumble", RENDERER), ("scumble-scene", SCENE)];

#[test]
fn every_crate_is_a_one_way_stack() {
    let mut faults = Vec::new();
    for folder in fs::read_dir(CRATES).unwrap() {
        let folder = folder.unwrap().path();
        let name = folder.file_name().unwrap().to_str().unwrap();
        if !folder.join("Cargo.toml").exists() {
            continue;
        }
        let rows = STACKS.iter().find(|(own, _)| *own == name).map(|(_, rows)| *rows);
        let found = check(&|file| fs::read_to_string(folder.join("src").join(file)).ok(), rows);
        faults.extend(found.iter().map(|fault| format!("{name}: {fault}")));
    }
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

/// What is wrong with a crate.
fn check(sources: Sources<'_>, rows: Option<Rows<'_>>) -> Vec<String> {
    let (imports, top_level) = imports::imports(sources);
    let graph = Graph::between_siblings(&imports);
    let mut faults = graph.cycles();
    if let Some(rows) = rows {
        faults.extend(graph.against(rows, &top_level));
    }
    faults
}

/// For each module, the siblings that it imports, each with one import as an example.
struct Graph(BTreeMap<String, BTreeMap<String, String>>);

impl Graph {
    fn between_siblings(imports: &[Import]) -> Self {
        let mut graph = BTreeMap::<_, BTreeMap<_, _>>::new();
        for Import { from, to, path } in imports {
            let Some(fork) = from.iter().zip(to).position(|(a, b)| a != b) else { continue };
            let imported = graph.entry(from[..=fork].join("::")).or_default();
            imported.entry(to[..=fork].join("::")).or_insert_with(|| format!("{} names {path}", from.join("::")));
        }
        Self(graph)
    }

    /// The shortest cycle through each module that lies on one, unless an earlier cycle has shown that module.
    fn cycles(&self) -> Vec<String> {
        let (mut faults, mut shown) = (Vec::new(), BTreeSet::new());
        for start in self.0.keys() {
            let Some(cycle) = self.shortest_cycle(start).filter(|_| !shown.contains(start.as_str())) else { continue };
            let examples: Vec<&str> = cycle.windows(2).map(|pair| self.0[pair[0]][pair[1]].as_str()).collect();
            faults.push(format!("import cycle {}\n    {}", cycle.join(" -> "), examples.join("\n    ")));
            shown.extend(cycle);
        }
        faults
    }

    /// A breadth-first search. The route begins and ends with `start`.
    fn shortest_cycle<'a>(&'a self, start: &'a str) -> Option<Vec<&'a str>> {
        let (mut routes, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(route) = routes.pop_front() {
            for next in self.0.get(route[route.len() - 1]).into_iter().flat_map(BTreeMap::keys) {
                let longer = [&route[..], &[next]].concat();
                if next == start {
                    return Some(longer);
                }
                if seen.insert(next) {
                    routes.push_back(longer);
                }
            }
        }
        None
    }

    fn against(&self, rows: Rows<'_>, top_level: &BTreeSet<String>) -> Vec<String> {
        let row_of = |module: &str| rows.iter().position(|row| row.contains(&module));
        let mut faults = Vec::new();
        for listed in rows.concat().into_iter().filter(|&listed| !top_level.contains(listed)) {
            faults.push(format!("{listed} is in the table of layers, but is no module"));
        }
        for module in top_level {
            let Some(row) = row_of(module) else {
                faults.push(format!("{module} is missing from the table of layers"));
                continue;
            };
            for (imported, example) in self.0.get(module).into_iter().flatten() {
                if row_of(imported).is_some_and(|other| other <= row) {
                    faults.push(format!("{module} imports {imported}, which is not below it\n    {example}"));
                }
            }
        }
        faults
    }
}

fn check_text(root: &str, rows: Option<Rows<'_>>) -> Vec<String> {
    check(&|file| (file == "lib.rs").then(|| root.to_owned()), rows)
}

#[test]
fn a_cycle_is_found_however_its_import_is_written() {
    let with = |code: &str| {
        let root = "pub use a::A; pub use a::*; mod a { use crate::b::B; pub struct A; pub fn f() {} } mod b { CODE }";
        check_text(&root.replace("CODE", &format!("pub struct B; {code}")), None)
    };
    assert_eq!(with(""), [""; 0]);
    assert_eq!(with("#[cfg(test)] mod tests { use crate::a::A; }"), [""; 0]);
    assert_eq!(
        with("use super::a::A;"),
        ["import cycle a -> b -> a\n    a names crate::b::B\n    b names super::a::A"]
    );
    for code in [
        "use crate::{a::{self as other}};",
        "use crate::a::*;",
        "use crate::A;",
        "use crate::*; fn g(_: A) {}",
        "fn g() { crate::f() }",
        "fn g() -> Vec<crate::a::A> {}",
        "fn g() { println!(\"{:?}\", [crate::a::A]) }",
        "mod inner { use super::super::a::A; }",
    ] {
        assert_eq!(with(code).len(), 1, "{code}");
    }
}

#[test]
fn a_cycle_inside_a_folder_is_found_through_its_re_exports() {
    let root =
        "mod x { pub use {a::A, b::B}; mod a { use super::B; pub struct A; } mod b { use super::A; pub struct B; } }";
    assert!(check_text(root, None)[0].starts_with("import cycle x::a -> x::b -> x::a\n"));
}

#[test]
fn a_table_allows_imports_from_lower_rows_alone() {
    let with = |rows| check_text("mod a { use crate::b::B; } mod b { pub struct B; }", Some(rows));
    let not_below = ["a imports b, which is not below it\n    a names crate::b::B"];
    assert_eq!(with(&[&["a"], &["b"]]), [""; 0]);
    assert_eq!(with(&[&["b"], &["a"]]), not_below);
    assert_eq!(with(&[&["a", "b"]]), not_below);
    assert_eq!(with(&[&["a"]]), ["b is missing from the table of layers"]);
}
