//! Finds which of a crate's modules import which.
//!
//! Every path in a module counts: in a `use`, in code, and among a macro's tokens. It is followed through re-exports and
//! globs to the module that defines what it names. Comments and `#[cfg(test)]` modules do not count, and a method call
//! has no path.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};

/// The names that lead to a module from the crate's root, or a path as it is written.
pub type Path = Vec<String>;

/// Gives the text of a file from its name below `src`, if it exists.
pub type Sources<'a> = &'a dyn Fn(&str) -> Option<String>;

/// One module's mention of something in another.
pub struct Import {
    pub from: Path,
    pub to: Path,
    /// As it is written.
    pub path: String,
}

/// Every import of the crate whose root is `lib.rs` or `main.rs`, and its top-level modules.
pub fn imports(sources: Sources<'_>) -> (Vec<Import>, BTreeSet<String>) {
    let root = sources("lib.rs").or_else(|| sources("main.rs")).expect("a crate has a root");
    let mut modules = Modules::default();
    modules.add(Path::new(), &parse(&root), sources);

    let mut imports = Vec::new();
    for (from, module) in &modules.0 {
        // A lower-case name on its own may be a variable's. Others may have come by a glob.
        for path in
            module.paths.iter().filter(|path| path.len() > 1 || path.first().is_some_and(|name| is_capitalised(name)))
        {
            let mut passed = Vec::new();
            modules.follow(from, path, &mut passed, &mut BTreeSet::new());
            imports.extend(passed.into_iter().map(|to| Import { from: from.clone(), to, path: path.join("::") }));
        }
    }
    let top_level = modules.0.keys().filter_map(|path| path.first().cloned()).collect();
    (imports, top_level)
}

fn parse(text: &str) -> Vec<syn::Item> {
    syn::parse_file(text).expect("the crate compiles").items
}

fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

fn child(parent: &[String], name: &str) -> Path {
    [parent, &[name.to_owned()]].concat()
}

#[derive(Default)]
struct Modules(BTreeMap<Path, Module>);

impl Modules {
    fn add(&mut self, path: Path, items: &[syn::Item], sources: Sources<'_>) {
        let mut module = Module::default();
        for item in items {
            match item {
                syn::Item::Mod(inner) if is_for_tests(inner) => {}
                syn::Item::Mod(inner) => {
                    let path = child(&path, &inner.ident.to_string());
                    if let Some((_, items)) = &inner.content {
                        self.add(path, items, sources);
                        continue;
                    }
                    let stem = path.join("/");
                    let text = sources(&format!("{stem}.rs")).or_else(|| sources(&format!("{stem}/mod.rs")));
                    self.add(path, &parse(&text.unwrap_or_else(|| panic!("{stem} has no file"))), sources);
                }
                item => {
                    module.defines.extend(name_of(item).map(ToString::to_string));
                    module.visit_item(item);
                }
            }
        }
        self.0.insert(path, module);
    }

    /// Follows a path that is written in `from`, and adds each module in which one of its names is found to `passed`.
    /// Returns the module that it names, if it names one. `open` holds the look-ups under way, as globs may form a ring.
    fn follow(&self, from: &Path, path: &[String], passed: &mut Vec<Path>, open: &mut Open) -> Option<Path> {
        let mut at = from.clone();
        for name in path {
            match name.as_str() {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                "self" => {}
                name => at = self.look_up(&at, name, passed, open)?,
            }
        }
        passed.push(at.clone());
        Some(at)
    }

    fn look_up(&self, at: &Path, name: &str, passed: &mut Vec<Path>, open: &mut Open) -> Option<Path> {
        let (module, inner) = (&self.0[at], child(at, name));
        if self.0.contains_key(&inner) {
            return Some(inner);
        }
        if module.defines.contains(name) {
            passed.push(at.clone());
            return None;
        }
        if !open.insert(inner.clone()) {
            return None;
        }
        let before = passed.len();
        let mut found = None;
        if let Some(path) = module.aliases.get(name) {
            found = self.follow(at, path, passed, open);
        } else {
            for glob in &module.globs {
                if let Some(source) = self.follow(at, glob, &mut Vec::new(), open) {
                    found = found.or(self.look_up(&source, name, passed, open));
                }
            }
        }
        if passed.len() > before || module.aliases.contains_key(name) {
            passed.push(at.clone());
        }
        open.remove(&inner);
        found
    }
}

type Open = BTreeSet<Path>;

fn is_for_tests(module: &syn::ItemMod) -> bool {
    let mut lists = module.attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}

fn name_of(item: &syn::Item) -> Option<&syn::Ident> {
    match item {
        syn::Item::Const(item) => Some(&item.ident),
        syn::Item::Enum(item) => Some(&item.ident),
        syn::Item::Fn(item) => Some(&item.sig.ident),
        syn::Item::Static(item) => Some(&item.ident),
        syn::Item::Struct(item) => Some(&item.ident),
        syn::Item::Trait(item) => Some(&item.ident),
        syn::Item::Type(item) => Some(&item.ident),
        _ => None,
    }
}

#[derive(Default)]
struct Module {
    defines: BTreeSet<String>,
    /// What each name that a `use` brings in stands for.
    aliases: BTreeMap<String, Path>,
    globs: Vec<Path>,
    paths: BTreeSet<Path>,
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &syn::UseTree) {
        let (name, alias) = match tree {
            syn::UseTree::Path(tree) => return self.add_use(&child(prefix, &tree.ident.to_string()), &tree.tree),
            syn::UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add_use(prefix, tree)),
            syn::UseTree::Glob(_) => {
                self.globs.push(prefix.to_vec());
                self.paths.insert(prefix.to_vec());
                return;
            }
            syn::UseTree::Name(leaf) => (&leaf.ident, None),
            syn::UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        let path = if name == "self" { prefix.to_vec() } else { child(prefix, &name.to_string()) };
        self.aliases.insert(alias.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone());
        self.paths.insert(path);
    }

    /// A macro's input need not be Rust, so this takes each run of names that `::` joins.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Path::new(), 0);
        for token in tokens {
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => {
                    colons += 1;
                    continue;
                }
                TokenTree::Ident(name) if colons == 2 => path.push(name.to_string()),
                TokenTree::Ident(name) => _ = self.paths.insert(std::mem::replace(&mut path, vec![name.to_string()])),
                TokenTree::Group(group) => self.add_tokens(group.stream()),
                _ => {}
            }
            colons = 0;
        }
        self.paths.insert(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.add_tokens(tokens.clone());
    }

    /// `pub(in crate::a)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}
