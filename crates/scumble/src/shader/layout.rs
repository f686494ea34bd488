//! Structs that Rust writes and a shader reads, each with a test that the two agree on where its fields are.

/// Declares a plain-data struct as the twin of one in a shader: `struct Name = "module::Name" { .. }`. Fields whose names
/// hold `padding` need no twin.
macro_rules! shared_struct {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident = $twin:literal {
            $($(#[$field_attribute:meta])* $field_visibility:vis $field:ident: $type:ty,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        #[repr(C)]
        $visibility struct $name {
            $($(#[$field_attribute])* $field_visibility $field: $type,)*
        }

        // A function may share a struct's name, which makes the test's name unique.
        #[test]
        #[allow(non_snake_case)]
        fn $name() {
            let fields = [$((stringify!($field), std::mem::offset_of!($name, $field), size_of::<$type>())),*];
            $crate::shader::layout::assert_twins($twin, &fields, size_of::<$name>());
        }
    };
}

pub(crate) use shared_struct;

/// Compares each field's name, offset and size with those that naga gives the shader's struct.
#[cfg(test)]
pub(crate) fn assert_twins(twin: super::ItemPath, fields: &[(&str, usize, usize)], size: usize) {
    use wgpu::naga;

    let linked = super::link(twin, &Vec::new()).unwrap();
    let module = naga::front::wgsl::parse_str(&linked.wgsl).unwrap();
    let (_, parsed) = module.types.iter().find(|(_, parsed)| parsed.name.as_ref() == Some(&linked.name)).unwrap();
    let naga::TypeInner::Struct { members, span } = &parsed.inner else { panic!("{twin} is no struct") };
    let members = members.iter().map(|member| {
        let size = module.types[member.ty].inner.size(module.to_ctx());
        (member.name.as_deref().unwrap_or_default(), member.offset as usize, size as usize)
    });
    let matters = |field: &(&str, usize, usize)| !field.0.contains("padding");
    let in_rust: Vec<_> = fields.iter().copied().filter(matters).collect();
    assert_eq!(in_rust, members.filter(matters).collect::<Vec<_>>());
    assert_eq!(size, *span as usize);
}
