//! Reads the bindings off a linked shader, so that their layout is written only there.

use wesl::syntax::{AccessMode, AddressSpace, Attribute, Declaration, DeclarationKind, GlobalDeclaration};
use wgpu::{BindingType, BufferBindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};

/// A `var` with a binding.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Variable {
    pub(crate) group: u32,
    pub(crate) binding: u32,
    /// One of a list, such as `material_texture_2`, has the list's name and its own index. Any other has the index 0.
    pub(crate) name: String,
    pub(crate) index: u32,
    /// The shader cannot say whether a texture is filterable, and a storage texture's format is left to the texture.
    pub(crate) ty: BindingType,
}

pub(super) fn variables(shader: &wesl::syntax::TranslationUnit) -> Result<Vec<Variable>, String> {
    let mut variables = Vec::new();
    for global in &shader.global_declarations {
        let GlobalDeclaration::Declaration(declaration) = global.node() else { continue };
        let (mut group, mut binding) = (None, None);
        for attribute in &declaration.attributes {
            match attribute.node() {
                Attribute::Group(number) => group = number.to_string().parse().ok(),
                Attribute::Binding(number) => binding = number.to_string().parse().ok(),
                _ => {}
            }
        }
        let (Some(group), Some(binding)) = (group, binding) else { continue };
        let mangled = declaration.ident.name();
        let name = mangled.split("__").next().unwrap_or_default();
        let listed = name.rsplit_once('_').and_then(|(list, index)| Some((list, index.parse().ok()?)));
        let (name, index) = listed.unwrap_or((name, 0));
        let ty = binding_type(shader, declaration).ok_or_else(|| format!("{name} has a type that cannot be bound"))?;
        variables.push(Variable { group, binding, name: name.into(), index, ty });
    }
    Ok(variables)
}

fn binding_type(shader: &wesl::syntax::TranslationUnit, declaration: &Declaration) -> Option<BindingType> {
    if let DeclarationKind::Var(Some((space, access))) = declaration.kind {
        let ty = match space {
            AddressSpace::Uniform => BufferBindingType::Uniform,
            _ => BufferBindingType::Storage { read_only: access != Some(AccessMode::ReadWrite) },
        };
        return Some(BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None });
    }
    let declared = declaration.ty.as_ref()?;
    let aliased = shader.global_declarations.iter().find_map(|global| match global.node() {
        GlobalDeclaration::TypeAlias(alias) if alias.ident == declared.ident => Some(&alias.ty),
        _ => None,
    });
    let ty = aliased.unwrap_or(declared).to_string();
    let view_dimension = match () {
        () if ty.contains("_2d_array") => TextureViewDimension::D2Array,
        () if ty.contains("_3d") => TextureViewDimension::D3,
        () if ty.contains("_cube") => TextureViewDimension::Cube,
        () => TextureViewDimension::D2,
    };
    let sample_type = match () {
        () if ty.starts_with("texture_depth") => TextureSampleType::Depth,
        () if ty.ends_with("<u32>") => TextureSampleType::Uint,
        () => TextureSampleType::Float { filterable: false },
    };
    Some(match ty.as_str() {
        "sampler" => BindingType::Sampler(SamplerBindingType::Filtering),
        "sampler_comparison" => BindingType::Sampler(SamplerBindingType::Comparison),
        _ if ty.starts_with("texture_storage") => BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: wgpu::TextureFormat::Rgba8Unorm,
            view_dimension,
        },
        _ if ty.starts_with("texture") => {
            BindingType::Texture { sample_type, view_dimension, multisampled: ty.contains("multisampled") }
        }
        _ => return None,
    })
}
