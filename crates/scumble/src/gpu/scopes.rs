//! Catches what wgpu finds wrong with some calls.

#[cfg(not(target_family = "wasm"))]
pub(crate) struct Scopes([wgpu::ErrorScopeGuard; 3]);

#[cfg(not(target_family = "wasm"))]
impl Scopes {
    pub(crate) fn push(device: &wgpu::Device) -> Self {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        Self([Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter)))
    }

    /// Lack of memory comes first, as each use of what got none fails validation.
    pub(crate) fn pop(self) -> Option<wgpu::Error> {
        let Self([invalid, internal, exhausted]) = self;
        let [exhausted, internal, invalid] =
            [exhausted, internal, invalid].map(|scope| pollster::block_on(scope.pop()));
        exhausted.or(internal).or(invalid)
    }
}

/// A browser would answer too late, so there the errors go to the host's handler.
#[cfg(target_family = "wasm")]
pub(crate) struct Scopes;

#[cfg(target_family = "wasm")]
impl Scopes {
    pub(crate) fn push(_: &wgpu::Device) -> Self {
        Self
    }

    pub(crate) fn pop(self) -> Option<wgpu::Error> {
        None
    }
}
