//! Links WESL modules into the WGSL of one entry point.
//!
//! A module is a `.wesl` file, named by its path: `gpu/math.wesl` is `gpu::math`. It imports others by name. What varies
//! between pipelines reaches it as [`Define`]s, in three ways:
//!
//! - `@if(NAME)` tests a boolean, which is false unless it is defined;
//! - `import constants::NAME` gives the value of a boolean or a number;
//! - `import name::item` reads from whichever module is defined as `name`. That is how a drawable calls a pass that it
//!   does not know.
//!
//! Only what the entry point reaches is kept, so the bindings that are left are those that its stage needs.

mod defines;
pub(crate) mod layout;
mod reflect;

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::Arc;

pub(crate) use defines::{Define, Defines, Generated};
pub(crate) use layout::shared_struct;
pub(crate) use reflect::Variable;
use wesl::syntax::{PathOrigin, TranslationUnit};
use wesl::{CompileOptions, ModulePath, ResolveError};

/// Each module's name and text.
static MODULES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/shaders.rs"));

/// The modules whose names materials' own shaders use, and which therefore keep them.
const PUBLIC: [&str; 3] = ["shading::types", "shading::custom::helpers", "generated::material"];

/// The path of a function or a struct, such as `gpu::sort::merge_runs`.
pub(crate) type ItemPath = &'static str;

fn source(module: &str) -> Option<&'static str> {
    MODULES.iter().find(|(name, _)| *name == module).map(|(_, text)| *text)
}

/// The last name of a path.
pub(crate) fn item_name(path: ItemPath) -> &'static str {
    path.rsplit("::").next().unwrap_or(path)
}

/// One item with all that it needs.
pub(crate) struct Linked {
    pub(crate) wgsl: Arc<str>,
    /// What the item is called there.
    pub(crate) name: String,
    pub(crate) variables: Vec<Variable>,
}

impl Linked {
    /// A debug build writes it into the folder `SCUMBLE_TEST_SHADERS`, where tests find every variant that others have used.
    pub(crate) fn keep_for_tests(&self) {
        if cfg!(debug_assertions)
            && let Some(folder) = std::env::var_os("SCUMBLE_TEST_SHADERS")
        {
            let hash = std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, &self.wgsl);
            _ = std::fs::write(std::path::Path::new(&folder).join(format!("{}-{hash:x}.wgsl", self.name)), &*self.wgsl);
        }
    }
}

/// Of two defines with one name, the later counts. The error is the linker's message.
pub(crate) fn link(item: ItemPath, defines: &Defines) -> Result<Linked, String> {
    let _span = tracing::debug_span!("link_shader", item).entered();
    let (module, name) = item.rsplit_once("::").unwrap_or(("", item));
    let mut options =
        CompileOptions { keep: Some(vec![name.into()]), mangle_root: true, validate: false, ..Default::default() };
    for (flag, value) in defines {
        if let Define::Bool(on) = *value {
            options.features.flags.insert((*flag).into(), on.into());
        }
    }
    let root = absolute(module);
    let linked = wesl::compile(&root, &Resolver(defines), &Mangler, &options).map_err(|error| error.to_string())?;

    let mut wgsl = linked.syntax.to_string();
    for (name, define) in defines {
        // It joins only the stages that call it.
        if let Define::Generated(generated) = define
            && let Some((caller, text)) = generated.appendix()
            && linked.modules.contains(&absolute(caller))
            && Resolver(defines).latest(name) == Some(define)
        {
            wgsl.extend(["\n", text]);
        }
    }
    let variables = reflect::variables(&linked.syntax)?;
    Ok(Linked { wgsl: wgsl.into(), name: wesl::Mangler::mangle(&Mangler, &root, name), variables })
}

fn absolute(module: &str) -> ModulePath {
    ModulePath::new(PathOrigin::Absolute, module.split("::").map(str::to_owned).collect())
}

struct Resolver<'a>(&'a Defines);

impl Resolver<'_> {
    fn latest(&self, name: &str) -> Option<&Define> {
        self.0.iter().rfind(|(own, _)| *own == name).map(|(_, define)| define)
    }

    fn constants(&self) -> String {
        let mut text = String::new();
        for (index, (name, define)) in self.0.iter().enumerate() {
            let _ = match define {
                _ if self.0[index + 1..].iter().any(|(later, _)| later == name) => Ok(()),
                Define::Bool(value) => writeln!(text, "const {name} = {value};"),
                Define::Number(value) => writeln!(text, "const {name} = {value}u;"),
                Define::Module(_) | Define::Generated(_) => Ok(()),
            };
        }
        text
    }
}

impl wesl::Resolver for Resolver<'_> {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        let module = path.components.join("::");
        let text = match module.strip_prefix("generated::").map(|name| (name, self.latest(name))) {
            Some(("constants", _)) => Some(self.constants().into()),
            Some((_, Some(Define::Generated(generated)))) => Some(generated.module().into()),
            Some(_) => None,
            None => source(&module).map(Cow::from),
        };
        text.ok_or_else(|| ResolveError::ModuleNotFound(path.clone(), "no file or define has this name".into()))
    }

    /// Points the imports from a defined name at its module, so that a module with two names is still linked once.
    fn resolve_module(&self, path: &ModulePath) -> Result<TranslationUnit, ResolveError> {
        let text = self.resolve_source(path)?;
        let mut module: TranslationUnit = text.parse().map_err(|error| {
            wesl::Diagnostic::from(error).with_module_path(path.clone(), None).with_source(text.to_string())
        })?;
        for path in module.imports.iter_mut().filter_map(|import| import.path.as_mut()) {
            if let PathOrigin::Package(name) = &path.origin {
                *path = match self.latest(name) {
                    Some(Define::Module(module)) => absolute(module),
                    _ => absolute(&format!("generated::{name}")),
                };
            }
        }
        Ok(module)
    }
}

/// Puts an item's own name first, where a driver's message and [`reflect`] can read it.
struct Mangler;

impl wesl::Mangler for Mangler {
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        match PUBLIC.contains(&path.components.join("::").as_str()) {
            true => item.to_owned(),
            false => format!("{item}__{}", path.components.join("_")),
        }
    }
}
