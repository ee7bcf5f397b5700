//! A function to a kernel: has naga read it, and holds the rows and the code that `statement`, `expression` and `maths`
//! add to.

use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{Handle, Module, TypeInner};
use pomelo_nodes::{Function, USER_CODE_PREFIX, wgsl};
use rustc_hash::FxHashMap;

use super::{Instruction, Kernel, KernelError, Operation, Row};

/// Inlining can multiply a function's size, so this stops it.
const MAX_ROWS: Row = 1 << 18;

pub type Scalars = Vec<Row>;

#[derive(Clone)]
pub enum Value {
    Scalars(Scalars),
    /// Points at the rows of a variable. After an index that differs between points there are several, each with the
    /// mask of the points that chose it.
    Pointer(Vec<(Option<Row>, Scalars)>),
}

pub struct Compiler<'a> {
    pub module: &'a Module,
    pub info: &'a ModuleInfo,
    /// Whether a value can be NaN, which only a user's code lets happen.
    pub may_meet_nan: bool,
    /// The rows of each module variable, which starts every call at zero.
    pub globals: Vec<Scalars>,
    constants: FxHashMap<u32, Row>,
    pub code: Vec<Instruction>,
    rows: Row,
}

pub fn compile(function: &Function) -> Result<Kernel, KernelError> {
    let source = wgsl::join(&function.items) + "fn table_row(i: i32) -> vec4f { return vec4f(); }";
    let module =
        naga::front::wgsl::parse_str(&source).map_err(|error| KernelError::Invalid(error.emit_to_string(&source)))?;
    let info = (Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module))
        .map_err(|error| KernelError::Invalid(error.emit_to_string(&source)))?;
    let found = module.functions.iter().find(|(_, declared)| declared.name.as_ref() == Some(&function.name));
    let (handle, _) = found.ok_or_else(|| KernelError::Invalid(format!("`{}` is not a function", function.name)))?;
    let mut compiler = Compiler {
        module: &module,
        info: &info,
        may_meet_nan: function.items.iter().any(|item| item.name.starts_with(USER_CODE_PREFIX)),
        globals: Vec::new(),
        constants: FxHashMap::default(),
        code: Vec::new(),
        rows: 0,
    };
    let widths: Vec<_> = function.params.iter().map(|param| param.width).collect();
    let arguments = widths.iter().map(|&width| Value::Scalars((0..width).map(|_| compiler.row()).collect())).collect();
    for (_, global) in module.global_variables.iter() {
        let rows = compiler.zeros(global.ty)?.iter().map(|_| compiler.variable(0)).collect();
        compiler.globals.push(rows);
    }
    let results = compiler.call(handle, arguments, None)?;
    let constants = compiler.constants.into_iter().map(|(bits, row)| (row, bits)).collect();
    Ok(Kernel { widths, constants, code: compiler.code, results, rows: compiler.rows as usize })
}

pub fn unsupported(what: impl std::fmt::Debug) -> KernelError {
    let described = format!("{what:?}");
    KernelError::Unsupported(described.split([' ', '(']).next().unwrap_or_default().into())
}

impl Compiler<'_> {
    pub fn row(&mut self) -> Row {
        self.rows += 1;
        self.rows - 1
    }

    pub fn bits(&mut self, bits: u32) -> Row {
        let row = self.constants.get(&bits).copied().unwrap_or_else(|| self.row());
        self.constants.insert(bits, row);
        row
    }

    pub fn float(&mut self, value: f32) -> Row {
        self.bits(value.to_bits())
    }

    pub fn write(&mut self, out: Row, operation: Operation, args: &[Row]) -> Row {
        let args = [0, 1, 2].map(|place| *args.get(place).unwrap_or(&args[0]));
        self.code.push(Instruction { operation, out, args });
        out
    }

    pub fn emit(&mut self, operation: Operation, args: &[Row]) -> Row {
        let out = self.row();
        self.write(out, operation, args)
    }

    /// A row that can be written to, starting with these bits.
    pub fn variable(&mut self, bits: u32) -> Row {
        let initial = self.bits(bits);
        self.emit(Operation::Copy, &[initial])
    }

    pub fn scalar_count(&self, ty: &TypeInner) -> usize {
        match *ty {
            TypeInner::Vector { size, .. } | TypeInner::ValuePointer { size: Some(size), .. } => size as usize,
            TypeInner::Matrix { columns, rows, .. } => columns as usize * rows as usize,
            TypeInner::Array { base, size: naga::ArraySize::Constant(length), .. } => {
                self.scalar_count(&self.module.types[base].inner) * length.get() as usize
            }
            TypeInner::Struct { ref members, .. } => {
                members.iter().map(|member| self.scalar_count(&self.module.types[member.ty].inner)).sum()
            }
            _ => 1,
        }
    }

    pub fn zeros(&mut self, ty: Handle<naga::Type>) -> Result<Scalars, KernelError> {
        let count = self.scalar_count(&self.module.types[ty].inner);
        self.check_size(count)?;
        Ok(vec![self.bits(0); count])
    }

    pub fn check_size(&self, more: usize) -> Result<(), KernelError> {
        match (self.rows as usize).max(self.code.len()) + more > MAX_ROWS as usize {
            true => Err(KernelError::Invalid(format!(
                "it takes more than {MAX_ROWS} operations with its calls written out"
            ))),
            false => Ok(()),
        }
    }
}
