//! Finds the pipeline that a pass asks for.
//!
//! There are two levels. The defines that a pass gives find a pipeline at once. Defines that are new are linked, and if
//! that gives a text that is known, as when they differ in something that this shader does not read, nothing is compiled.
//!
//! A renderer shares its pipelines with its warmers, which is what the lock is for. It is never held while compiling.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;
use wgpu::BindingType::Buffer;
use wgpu::{BufferBindingType, ShaderStages};

use super::inputs::{Inputs, Resource};
use super::program::{Group, Program, Stages};
use super::scopes::Scopes;
use crate::error::{Error, Result};
use crate::shader::{self, Define, Defines, Linked, Variable};

/// The recordings for which a warmed pipeline with a user's code waits to be drawn with.
const WARMED_LIFETIME: u64 = 4096;

struct Requested {
    program: Arc<Program>,
    /// Those who need the user's code in it; `None` if it has none, and stays for good.
    leases: Option<Vec<Weak<()>>>,
    /// The recordings that it still waits for, if only a warmer has asked for it.
    grace: u64,
}

#[derive(Default)]
struct Known {
    by_defines: FxHashMap<(Stages, Defines), Requested>,
    by_text: FxHashMap<(Stages, Vec<Arc<str>>), Weak<Program>>,
    layouts: FxHashMap<Vec<wgpu::BindGroupLayoutEntry>, wgpu::BindGroupLayout>,
    driver_cache: Option<wgpu::PipelineCache>,
}

/// A handle to a device's pipelines.
#[derive(Clone, Default)]
pub(crate) struct Pipelines(Arc<Mutex<Known>>);

impl Pipelines {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn set_driver_cache(&self, cache: Option<wgpu::PipelineCache>) {
        self.known().driver_cache = cache;
    }

    /// The number that exist.
    pub(crate) fn count(&self) -> usize {
        self.known().by_text.len()
    }

    /// Has those that could not be built tried again, as memory may have been short.
    pub(super) fn forget_failures(&self) {
        let known = &mut *self.known();
        known.by_defines.retain(|_, requested| !requested.program.has_failed());
        known.by_text.retain(|_, program| program.upgrade().is_some_and(|program| !program.has_failed()));
    }

    /// Frees the pipelines whose user's code nothing needs any more.
    pub(super) fn sweep(&self) {
        let known = &mut *self.known();
        let before = known.by_defines.len();
        known.by_defines.retain(|_, requested| {
            let Some(leases) = &mut requested.leases else { return true };
            leases.retain(|lease| lease.strong_count() > 0);
            requested.grace = requested.grace.saturating_sub(1);
            !leases.is_empty() || requested.grace > 0
        });
        if known.by_defines.len() < before {
            known.by_text.retain(|_, program| program.strong_count() > 0);
        }
    }

    /// Finds or links a pipeline, and says whether it is new. It may not be built yet.
    pub(super) fn get(
        &self,
        device: &wgpu::Device,
        stages: Stages,
        inputs: &[&Inputs],
        is_warming: bool,
    ) -> Result<(Arc<Program>, bool)> {
        let defines: Defines = inputs.iter().flat_map(|inputs| &inputs.defines).cloned().collect();
        let lease = defines.iter().find_map(|(_, define)| match define {
            Define::Generated(generated) => generated.lease().cloned(),
            _ => None,
        });
        let claim = |requested: &mut Requested| {
            if let Some(lease) = &lease {
                let leases = requested.leases.get_or_insert_default();
                leases.extend((!leases.iter().any(|known| known.ptr_eq(lease))).then(|| lease.clone()));
                requested.grace = if is_warming { WARMED_LIFETIME } else { 0 };
            }
            requested.program.clone()
        };
        let key = (stages, defines);
        if let Some(requested) = self.known().by_defines.get_mut(&key) {
            return Ok((claim(requested), false));
        }

        let (stages, defines) = &key;
        let link = |(stage, entry)| Ok((stage, shader::link(entry, defines).map_err(|cause| stages.failure(&cause))?));
        let linked = stages.entry_points().into_iter().map(link).collect::<Result<Vec<_>>>()?;
        let text = (stages.clone(), linked.iter().map(|(_, linked)| linked.wgsl.clone()).collect());
        let alike = self.known().by_text.get(&text).and_then(Weak::upgrade);
        let is_new = alike.is_none();
        let program = match alike {
            Some(program) => program,
            None => Arc::new(self.lay_out(device, stages, linked, inputs)?),
        };
        let known = &mut *self.known();
        known.by_text.insert(text, Arc::downgrade(&program));
        Ok((claim(known.by_defines.entry(key).or_insert(Requested { program, leases: None, grace: 0 })), is_new))
    }

    fn lay_out(
        &self,
        device: &wgpu::Device,
        stages: &Stages,
        linked: Vec<(ShaderStages, Linked)>,
        inputs: &[&Inputs],
    ) -> Result<Program> {
        for (_, linked) in &linked {
            // Large tables take several bindings each.
            let is_storage = |it: &&Variable| matches!(it.ty, Buffer { ty: BufferBindingType::Storage { .. }, .. });
            let needed = linked.variables.iter().filter(is_storage).count() as u64;
            let limit = device.limits().max_storage_buffers_per_shader_stage.into();
            Error::check_limit("a scene of this size", needed, limit, "storage bindings")?;
        }
        let scopes = Scopes::push(device);
        // A group that is skipped is bound empty. Where a layout has a hole, wgpu 30 does not bind the groups after it
        // again, though Vulkan has forgotten them.
        let variables = linked.iter().flat_map(|(_, linked)| &linked.variables);
        let count = variables.map(|variable| variable.group + 1).max().unwrap_or(0);
        let groups: Vec<Group> = (0..count).map(|group| self.group(device, group, &linked, inputs)).collect();
        let layouts: Vec<_> = groups.iter().map(|group| Some(&group.layout)).collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts,
            immediate_size: 0,
        });
        if let Some(error) = scopes.pop() {
            return Err(stages.failure(&error.to_string()));
        }
        let (stages, device, driver_cache) = (stages.clone(), device.clone(), self.known().driver_cache.clone());
        Ok(Program { stages, groups, device, linked, layout, driver_cache, built: Default::default() })
    }

    /// One bind group, with each variable visible to just the stages that declare it.
    fn group(&self, device: &wgpu::Device, group: u32, linked: &[(ShaderStages, Linked)], inputs: &[&Inputs]) -> Group {
        let mut used = std::collections::BTreeMap::new();
        for (stage, linked) in linked {
            for variable in linked.variables.iter().filter(|variable| variable.group == group) {
                used.entry(variable.binding).or_insert((variable, ShaderStages::empty())).1 |= *stage;
            }
        }
        let mut variables = linked.iter().flat_map(|(_, linked)| &linked.variables);
        let filters = variables.any(|variable| matches!(variable.ty, wgpu::BindingType::Sampler(_)));
        let entries = used.values().map(|&(variable, visibility)| {
            let ty = with_format(variable.ty, Inputs::find(inputs, variable), filters);
            wgpu::BindGroupLayoutEntry { binding: variable.binding, visibility, ty, count: None }
        });
        let entries: Vec<_> = entries.collect();
        let known = &mut *self.known();
        let layout = known.layouts.entry(entries).or_insert_with_key(|entries| {
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        });
        Group { layout: layout.clone(), variables: used.values().map(|(it, _)| (*it).clone()).collect() }
    }
}

/// Fills in what only the texture can tell. It must be the same for every texture that a pipeline is given there. One that
/// never `filters` takes any texture of floats.
fn with_format(mut ty: wgpu::BindingType, resource: Option<&Resource>, filters: bool) -> wgpu::BindingType {
    let Some(Resource::Texture(view)) = resource else { return ty };
    match &mut ty {
        wgpu::BindingType::StorageTexture { format, .. } => *format = view.texture().format(),
        wgpu::BindingType::Texture { sample_type, multisampled: false, .. } => {
            *sample_type = view.texture().format().sample_type(None, None).unwrap_or(*sample_type);
            if let wgpu::TextureSampleType::Float { filterable } = sample_type {
                *filterable &= filters;
            }
        }
        _ => {}
    }
    ty
}
