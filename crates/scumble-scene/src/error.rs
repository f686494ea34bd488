//! The ways in which a call on a scene can fail. A call that fails changes nothing.

/// The result of a call on a scene.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call on a scene was refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The handle's object was removed, or belongs to another scene.
    #[error("{kind} {index} was removed or belongs to another scene")]
    #[non_exhaustive]
    StaleHandle {
        /// `node`, `mesh`, `material` or `texture`.
        kind: &'static str,
        /// The index in the handle.
        index: u32,
    },
    /// A value cannot be drawn.
    #[error("{what}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// The kind of object, with its name if it has one.
        what: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The new parent is the node itself or one of its descendants.
    #[error("{node} cannot become its own descendant")]
    #[non_exhaustive]
    Cycle {
        /// The node that was to move.
        node: String,
    },
    /// The node holds no instance with this index.
    #[error("{node} has no instance {index}")]
    #[non_exhaustive]
    NoSuchInstance {
        /// The node that was asked.
        node: String,
        /// The index that was asked for.
        index: u32,
    },
    /// A mesh, material or texture cannot be removed while something refers to it.
    #[error("{what} is still used in {users} places; remove or change those first")]
    #[non_exhaustive]
    InUse {
        /// The kind of object, with its name if it has one.
        what: String,
        /// How many references remain.
        users: u32,
    },
}

impl Error {
    pub(crate) fn invalid(kind: &str, name: Option<&str>, cause: impl Into<String>) -> Self {
        Self::Invalid { what: describe(kind, name), cause: cause.into() }
    }
}

/// `mesh "wheel"`, or just `mesh`. Control characters in the name are escaped.
pub(crate) fn describe(kind: &str, name: Option<&str>) -> String {
    name.map_or_else(|| kind.to_owned(), |name| format!("{kind} {name:?}"))
}
