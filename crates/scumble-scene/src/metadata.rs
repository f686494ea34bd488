//! What a file or a program knows of a node, beyond how it looks.

use std::sync::Arc;

use serde_json::{Map, Value};

/// Named JSON values that stay with a node, such as a glTF node's `extras`. Clones share their memory.
///
/// ```
/// # use scumble_scene::*;
/// let mut scene = Scene::new();
/// let wall = scene.add(Node::empty().metadata(Metadata::new().with("guid", "2O2Fr$t4X7Zf8NOew3FLOH")))?;
/// let brick = scene.add_child(wall, Node::empty().metadata(Metadata::new().with("mass", 2.5)))?;
/// assert_eq!(scene.inherited_metadata(brick)?.get("guid").and_then(|it| it.as_str()), Some("2O2Fr$t4X7Zf8NOew3FLOH"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Metadata(Option<Arc<Map<String, Value>>>);

impl Metadata {
    /// No values.
    pub const fn new() -> Self {
        Self(None)
    }

    /// Sets a value, in place of any that has this key.
    #[must_use]
    pub fn with(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        Arc::make_mut(self.0.get_or_insert_default()).insert(key.into(), value.into());
        self
    }

    /// Sets all the values of another.
    #[must_use]
    #[doc(hidden)]
    pub fn with_all(self, other: &Self) -> Self {
        if self.is_empty() {
            return other.clone();
        }
        other.iter().fold(self, |all, (key, value)| all.with(key, value.clone()))
    }

    /// The value with this key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.as_ref()?.get(key)
    }

    /// Each key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().flat_map(|values| values.iter()).map(|(key, value)| (key.as_str(), value))
    }

    /// Whether it has no values.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// All of it, as one JSON object.
    pub fn to_json(&self) -> Value {
        Value::Object(self.0.as_deref().cloned().unwrap_or_default())
    }
}

impl<K: Into<String>, V: Into<Value>> FromIterator<(K, V)> for Metadata {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(values: I) -> Self {
        values.into_iter().fold(Self::new(), |all, (key, value)| all.with(key, value))
    }
}
