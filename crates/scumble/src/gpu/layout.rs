//! Structs that Rust writes and WGSL reads, each with a test that the two agree on where its fields are.

/// Declares a plain-data struct as the twin of one in a WGSL file: `struct Name = WgslName in "file.wgsl" { .. }`.
/// Fields whose names hold `padding` need no twin.
macro_rules! shared_struct {
    (
        $(#[$attribute:meta])*
        $visibility:vis struct $name:ident = $twin:ident in $file:literal {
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
            $crate::gpu::layout::assert_twins(include_str!($file), stringify!($twin), &fields, size_of::<$name>());
        }
    };
}

pub(crate) use shared_struct;

/// Compares each field's name, offset and size with those that naga gives the WGSL struct.
#[cfg(test)]
pub(crate) fn assert_twins(source: &str, twin: &str, fields: &[(&str, usize, usize)], size: usize) {
    use wgpu::naga;

    let declaration = &source[source.find(&format!("struct {twin} {{")).expect("the file declares the struct")..];
    let declaration = &declaration[..declaration.find("\n}").expect("the struct ends") + 2];
    let module = naga::front::wgsl::parse_str(declaration).expect("the struct needs nothing else in its file");
    let (_, parsed) = module.types.iter().last().expect("a type was declared");
    let naga::TypeInner::Struct { members, span } = &parsed.inner else { panic!("{twin} is no struct") };
    let members = members.iter().map(|member| {
        let size = module.types[member.ty].inner.size(module.to_ctx());
        (member.name.as_deref().unwrap_or_default(), member.offset as usize, size as usize)
    });
    let matters = |field: &(&str, usize, usize)| !field.0.contains("padding");
    let (in_rust, in_wgsl): (Vec<_>, Vec<_>) =
        (fields.iter().copied().filter(matters).collect(), members.filter(matters).collect());
    assert_eq!(in_rust, in_wgsl);
    assert_eq!(size.next_multiple_of(16), (*span as usize).next_multiple_of(16));
}
