//! Gives each resource in a SPIR-V module the set and binding that its name has in the pipeline.

use std::collections::{HashMap, HashSet};

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Module, Operand};
use rspirv::spirv::{Decoration, Dim, ExecutionMode, Op, StorageClass, Word};

/// A resource that a pipeline offers its shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    /// The name of the GLSL variable, or of the only member of a block that has no instance name.
    pub name: &'static str,
    /// What it is.
    pub kind: BindingKind,
    /// Its descriptor set.
    pub set: u32,
    /// Its number in that set.
    pub binding: u32,
}

/// The type of a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BindingKind {
    /// A `uniform` block.
    UniformBuffer,
    /// A `buffer` block.
    StorageBuffer,
    /// A combined image and sampler, such as `sampler2D`.
    SampledImage,
    /// An image such as `image2D`.
    StorageImage,
}

impl BindingKind {
    fn noun(self) -> &'static str {
        match self {
            Self::UniformBuffer => "uniform buffer",
            Self::StorageBuffer => "storage buffer",
            Self::SampledImage => "sampled image",
            Self::StorageImage => "storage image",
        }
    }
}

/// A module that is ready for a pipeline.
#[derive(Debug, PartialEq)]
pub(crate) struct Linked {
    pub spirv: Vec<u32>,
    pub group_size: [u32; 3],
}

/// Why a module cannot be used.
pub(crate) struct Mismatch {
    /// The resource at fault, or empty.
    pub name: String,
    pub reason: String,
}

struct Resource {
    id: Word,
    name: String,
    /// Nothing for a type that no pipeline offers, such as an array or a bare sampler.
    kind: Option<BindingKind>,
}

/// Drops the resources that nothing uses, and binds the others by name.
pub(crate) fn link(spirv: &[u32], offered: &[Binding]) -> Result<Linked, Mismatch> {
    let mut module = rspirv::dr::load_words(spirv).map_err(|error| Mismatch {
        name: String::new(),
        reason: format!("it uses an unsupported feature: {error}"),
    })?;
    let code = module.functions.iter().flat_map(|function| function.all_inst_iter());
    let used: HashSet<_> = code
        .flat_map(|instruction| &instruction.operands)
        .filter_map(Operand::id_ref_any)
        .collect();
    let (live, dead): (Vec<_>, Vec<_>) =
        resources(&module).into_iter().partition(|it| used.contains(&it.id));
    remove_variables(&mut module, &dead.iter().map(|resource| resource.id).collect());
    for resource in live {
        bind(&mut module, resource.id, find_offer(&resource, offered)?);
    }
    Ok(Linked { group_size: group_size(&module), spirv: module.assemble() })
}

fn find_offer<'a>(resource: &Resource, offered: &'a [Binding]) -> Result<&'a Binding, Mismatch> {
    let Resource { name, kind, .. } = resource;
    let declared = kind.map_or("resource", BindingKind::noun);
    let reason = match offered.iter().find(|offer| offer.name == name) {
        Some(offer) if Some(offer.kind) == *kind => return Ok(offer),
        Some(offer) => {
            format!("binding `{name}` must be a single {}, not this {declared}", offer.kind.noun())
        }
        None => {
            let offers: Vec<_> = offered
                .iter()
                .map(|offer| format!("{} ({})", offer.name, offer.kind.noun()))
                .collect();
            let offers = if offers.is_empty() { "nothing".to_owned() } else { offers.join(", ") };
            format!("no binding matches the {declared} `{name}`; this pass offers {offers}")
        }
    };
    Err(Mismatch { name: name.clone(), reason })
}

fn resources(module: &Module) -> Vec<Resource> {
    let globals: HashMap<_, _> =
        module.types_global_values.iter().filter_map(|it| Some((it.result_id?, it))).collect();
    let resource = |variable: &Instruction| {
        let pointer = globals.get(&variable.result_type?)?;
        let [Operand::StorageClass(class), Operand::IdRef(pointee)] = pointer.operands[..] else {
            return None;
        };
        let pointee = globals.get(&pointee)?;
        let kind = match (class, pointee.class.opcode) {
            (StorageClass::Uniform, Op::TypeStruct) => Some(BindingKind::UniformBuffer),
            (StorageClass::StorageBuffer, Op::TypeStruct) => Some(BindingKind::StorageBuffer),
            (StorageClass::UniformConstant, Op::TypeSampledImage) => {
                Some(BindingKind::SampledImage)
            }
            (StorageClass::UniformConstant, _) if is_storage_image(pointee) => {
                Some(BindingKind::StorageImage)
            }
            (
                StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::UniformConstant,
                _,
            ) => None,
            _ => return None,
        };
        let id = variable.result_id?;
        let only_member = || {
            debug_name(module, Op::MemberName, pointee.result_id?)
                .filter(|_| pointee.operands.len() == 1)
        };
        let block = || debug_name(module, Op::Name, pointee.result_id?);
        let name = debug_name(module, Op::Name, id)
            .or_else(only_member)
            .or_else(block)
            .unwrap_or_default();
        Some(Resource { id, name: name.to_owned(), kind })
    };
    module
        .types_global_values
        .iter()
        .filter(|it| it.class.opcode == Op::Variable)
        .filter_map(resource)
        .collect()
}

fn is_storage_image(type_: &Instruction) -> bool {
    // OpTypeImage's operands are: texel type, dim, depth, arrayed, multisampled, sampled, format.
    const NOT_SAMPLED: u32 = 2;
    matches!(
        type_.operands[..],
        [_, Operand::Dim(dim), _, _, _, Operand::LiteralBit32(NOT_SAMPLED), ..] if !matches!(dim, Dim::DimBuffer | Dim::DimSubpassData)
    )
}

fn debug_name(module: &Module, opcode: Op, id: Word) -> Option<&str> {
    let naming =
        module.debug_names.iter().find(|it| it.class.opcode == opcode && target(it) == Some(id))?;
    match naming.operands.last()? {
        Operand::LiteralString(name) if !name.is_empty() => Some(name),
        _ => None,
    }
}

/// What a name or decoration is about.
fn target(instruction: &Instruction) -> Option<Word> {
    instruction.operands.first()?.id_ref_any()
}

fn remove_variables(module: &mut Module, ids: &HashSet<Word>) {
    let is_kept = |id: Option<Word>| id.is_none_or(|id| !ids.contains(&id));
    module.types_global_values.retain(|global| is_kept(global.result_id));
    module.debug_names.retain(|name| is_kept(target(name)));
    module.annotations.retain(|decoration| is_kept(target(decoration)));
    for entry_point in &mut module.entry_points {
        entry_point.operands.retain(|operand| is_kept(operand.id_ref_any()));
    }
}

fn bind(module: &mut Module, id: Word, binding: &Binding) {
    for (decoration, number) in
        [(Decoration::DescriptorSet, binding.set), (Decoration::Binding, binding.binding)]
    {
        let subject = [Operand::IdRef(id), Operand::Decoration(decoration)];
        module.annotations.retain(|annotation| !annotation.operands.starts_with(&subject));
        let operands = [&subject[..], &[Operand::LiteralBit32(number)]].concat();
        module.annotations.push(Instruction::new(Op::Decorate, None, None, operands));
    }
}

fn group_size(module: &Module) -> [u32; 3] {
    use Operand::LiteralBit32 as Number;
    let local_size = |mode: &Instruction| match mode.operands[..] {
        [_, Operand::ExecutionMode(ExecutionMode::LocalSize), Number(x), Number(y), Number(z)] => {
            Some([x, y, z])
        }
        _ => None,
    };
    module.execution_modes.iter().find_map(local_size).unwrap_or([1; 3])
}
