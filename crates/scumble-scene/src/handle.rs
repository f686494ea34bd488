//! Generational handles, and the arena that holds meshes, materials and textures behind them.
//!
//! A handle is an index and the generation that the index had when the handle was made. Each use of an index gets a new
//! generation, so an old handle never reaches a newer object. Each scene, and each clone of one, counts its generations
//! from a value of its own, so a handle that another scene made is refused too.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Handle {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

/// A source of generations. A clone goes on from elsewhere, so that it never repeats those of the original.
#[derive(Debug)]
pub(crate) struct Generations(u32);

impl Generations {
    pub(crate) fn new() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        // Steps of 2³² over the golden ratio keep the starts of any few sources far apart.
        Self(NEXT.fetch_add(0x9E37_79B9, Ordering::Relaxed))
    }

    pub(crate) fn fresh(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(1);
        self.0
    }
}

impl Clone for Generations {
    fn clone(&self) -> Self {
        Self::new()
    }
}

macro_rules! handle_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) Handle);

        impl $name {
            /// A small number that no other living object of this kind in the scene has. It is reused after removal.
            pub fn index(self) -> u32 {
                self.0.index
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({}v{:x})", stringify!($name), self.0.index, self.0.generation)
            }
        }
    };
}

handle_type!(
    /// A node of a [`Scene`](crate::Scene).
    NodeId
);
handle_type!(
    /// A [`Mesh`](crate::Mesh) held by a scene.
    MeshId
);
handle_type!(
    /// A [`Material`](crate::Material) held by a scene.
    MaterialId
);
handle_type!(
    /// A [`Texture`](crate::Texture) held by a scene.
    TextureId
);

/// An arena's value with its bookkeeping.
#[derive(Debug, Clone)]
pub struct Stored<T> {
    /// The value.
    pub value: T,
    /// The scene's clock when the value was added or last replaced. No two values share one.
    pub stamp: u64,
    pub(crate) users: u32,
}

/// Values behind generational handles.
#[derive(Debug, Clone)]
pub struct Arena<T> {
    kind: &'static str,
    generations: Generations,
    entries: Vec<(u32, Option<Stored<T>>)>,
    free: Vec<u32>,
    stamp: u64,
}

impl<T> Arena<T> {
    pub(crate) fn new(kind: &'static str) -> Self {
        Self { kind, generations: Generations::new(), entries: Vec::new(), free: Vec::new(), stamp: 0 }
    }

    /// The scene's clock at the last change to any value.
    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    /// One more than the highest index ever in use.
    pub fn capacity(&self) -> u32 {
        self.entries.len() as u32
    }

    /// The value at an index, if there is one.
    pub fn at(&self, index: u32) -> Option<&Stored<T>> {
        self.entries.get(index as usize)?.1.as_ref()
    }

    pub(crate) fn insert(&mut self, value: T, stamp: u64) -> Handle {
        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push((0, None));
            self.capacity() - 1
        });
        let (generation, entry) = &mut self.entries[index as usize];
        *generation = self.generations.fresh();
        *entry = Some(Stored { value, stamp, users: 0 });
        self.stamp = stamp;
        Handle { index, generation: *generation }
    }

    pub(crate) fn get(&self, handle: Handle) -> Result<&Stored<T>> {
        match self.entries.get(handle.index as usize) {
            Some((generation, Some(stored))) if *generation == handle.generation => Ok(stored),
            _ => Err(Error::StaleHandle { kind: self.kind, index: handle.index }),
        }
    }

    pub(crate) fn replace(&mut self, handle: Handle, value: T, stamp: u64) -> Result<T> {
        let stored = Stored { value, stamp, users: self.get(handle)?.users };
        self.stamp = stamp;
        Ok(self.entries[handle.index as usize].1.replace(stored).expect("the handle was just checked").value)
    }

    /// Removes a value that nothing uses. `name` finds its name for the error.
    pub(crate) fn remove(&mut self, handle: Handle, stamp: u64, name: impl Fn(&T) -> Option<&str>) -> Result<T> {
        let stored = self.get(handle)?;
        if stored.users > 0 {
            let what = crate::error::describe(self.kind, name(&stored.value));
            return Err(Error::InUse { what, users: stored.users });
        }
        self.free.push(handle.index);
        self.stamp = stamp;
        Ok(self.entries[handle.index as usize].1.take().expect("the handle was just checked").value)
    }

    /// Counts references to a value whose handle is known to be good.
    pub(crate) fn count_users(&mut self, handle: Handle, change: i32) {
        if let Some(stored) = &mut self.entries[handle.index as usize].1 {
            stored.users = stored.users.wrapping_add_signed(change);
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Handle, &Stored<T>)> {
        (0..).zip(&self.entries).filter_map(|(index, (generation, entry))| {
            Some((Handle { index, generation: *generation }, entry.as_ref()?))
        })
    }

    pub(crate) fn unused(&self) -> Vec<Handle> {
        self.iter().filter(|(_, stored)| stored.users == 0).map(|(handle, _)| handle).collect()
    }
}
