//! Structs that Rust writes and WGSL reads, each with a test that the two agree on where its fields are.

/// Declares a plain-data struct as the twin of one in a WGSL file: `struct Name = WgslName in "file.wgsl" { .. }`.
/// Fields whose names hold `padding` need no twin, nor does a last one in WGSL that is called `tail`.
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

    let declarations = source.match_indices("struct ").filter(|(at, _)| *at == 0 || source[..*at].ends_with('\n'));
    let declarations = declarations.map(|(at, _)| source[at..].split_inclusive("\n}").next().unwrap_or_default());
    let (own, others): (Vec<_>, Vec<_>) = declarations.partition(|it| it.starts_with(&format!("struct {twin} {{")));
    let own = own.first().expect("the file declares the struct");
    let is_used = |other: &&str| other.split(' ').nth(1).is_some_and(|name| own.contains(&format!(": {name},")));
    let needed: String = others.into_iter().filter(is_used).chain([*own]).collect();
    let module = naga::front::wgsl::parse_str(&needed).expect("the struct needs only other structs of its file");
    let is_twin = |parsed: &&naga::Type| parsed.name.as_deref() == Some(twin);
    let parsed = module.types.iter().map(|(_, parsed)| parsed).find(is_twin).expect("the struct was parsed");
    let naga::TypeInner::Struct { members, span } = &parsed.inner else { panic!("{twin} is no struct") };
    let has_tail = members.last().is_some_and(|last| last.name.as_deref() == Some("tail"));
    let members = members[..members.len() - usize::from(has_tail)].iter().map(|member| {
        let size = module.types[member.ty].inner.size(module.to_ctx());
        (member.name.as_deref().unwrap_or_default(), member.offset as usize, size as usize)
    });
    let matters = |field: &(&str, usize, usize)| !field.0.contains("padding");
    let (in_rust, in_wgsl): (Vec<_>, Vec<_>) =
        (fields.iter().copied().filter(matters).collect(), members.filter(matters).collect());
    assert_eq!(in_rust, in_wgsl);
    assert!(has_tail || size.next_multiple_of(16) == (*span as usize).next_multiple_of(16));
}
