//! The web viewer as one script, for HTML files and notebooks.

use std::borrow::Cow;
use std::path::Path;

const VARIABLE: &str = "SCUMBLE_WEB_BUNDLE";
static EMBEDDED: &str = include_str!(concat!(env!("OUT_DIR"), "/web-bundle.js"));

/// The file that `SCUMBLE_WEB_BUNDLE` names, or else the one that was there when this was built.
///
/// # Errors
///
/// How to get one, if there is neither.
pub fn web_bundle() -> Result<Cow<'static, str>, String> {
    choose(std::env::var_os(VARIABLE).filter(|path| !path.is_empty()).as_deref().map(Path::new), EMBEDDED)
}

fn choose(named: Option<&Path>, embedded: &'static str) -> Result<Cow<'static, str>, String> {
    match named {
        Some(path) => std::fs::read_to_string(path)
            .map(Cow::Owned)
            .map_err(|error| format!("{}, which {VARIABLE} names, cannot be read: {error}", path.display())),
        None if embedded.is_empty() => Err(format!(
            "this build of Scumble has no web viewer; install a packaged one, or run `scripts/web --build` in a checkout and \
             build it again, or set {VARIABLE} to dist/scumble-standalone.js of the npm package"
        )),
        None => Ok(embedded.into()),
    }
}

#[test]
fn a_build_without_the_viewer_says_how_to_get_it() {
    assert!(choose(None, "").unwrap_err().contains("scripts/web --build"));
    assert_eq!(choose(None, "script").unwrap(), "script");
    assert!(choose(Some(Path::new("lost.js")), "script").unwrap_err().starts_with("lost.js, which"));
}
