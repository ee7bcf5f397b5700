//! WGSL's built-in functions: all that the CPU evaluator runs.

use super::constructors::common_scalar;
use super::expressions::{Expression, Grip};
use super::types::{Scalar, Type};
use super::{Language, Outcome, Translator};

/// Those that have the same name everywhere, take floats, and give the type of their first argument.
const ALIKE: &str = "acos asin atan ceil cos cosh cross degrees exp exp2 floor log log2 normalize pow radians reflect \
                     refract sin sinh smoothstep sqrt step tan tanh trunc";

impl Translator<'_> {
    pub fn builtin(&mut self, name: &str) -> Outcome<Expression> {
        let unknown = || format!("`{name}` has no counterpart");
        let cast_to = if name == "bitcast" { Some(self.type_argument()?) } else { None };
        let mut args = self.arguments().map_err(|_| unknown())?;
        let condition = if name == "select" { args.pop() } else { None };
        let takes_whole_numbers = matches!(name, "abs" | "bitcast" | "clamp" | "max" | "min" | "select" | "sign");
        let scalar =
            common_scalar(&args).max(if takes_whole_numbers { Scalar::AbstractInt } else { Scalar::AbstractFloat });
        let mut args: Vec<_> = args.into_iter().map(|arg| self.converted(arg, scalar)).collect();
        let mut ty = args.first().ok_or_else(unknown)?.ty.clone();
        let function = match (name, &args[..], cast_to, condition) {
            (_, [_], Some(ty), _) => return Ok(self.bitcast(args.remove(0), ty)),
            (_, [no, yes], _, Some(condition)) => return Ok(self.select([no.clone(), yes.clone(), condition])),
            ("any" | "all", ..) if ty.width() == 1 => return Ok(args.remove(0)),
            ("abs", ..) if scalar == Scalar::Uint => return Ok(args.remove(0)),
            // GLSL's takes only floats.
            ("dot", ..) if self.language == Language::Glsl && matches!(scalar, Scalar::Int | Scalar::Uint) => {
                let terms: Vec<_> = "xyzw"[..ty.width()].chars().map(|axis| format!("a.{axis} * b.{axis}")).collect();
                return Ok(self.helped("whole_dot", "", &terms.join(" + "), &args, Type::Numbers(scalar, 1)));
            }
            ("any" | "all" | "distance" | "dot" | "length" | "determinant", ..) => {
                ty = Type::Numbers(scalar, 1);
                name
            }
            ("transpose", ..) => {
                if let Type::Matrix(columns, rows) = ty {
                    ty = Type::Matrix(rows, columns);
                }
                name
            }
            ("fma", [a, b, c], ..) => {
                let product = self.binary(a.clone(), ("*", Grip::Product), b.clone());
                return Ok(self.binary(product, ("+", Grip::Sum), c.clone()));
            }
            // HLSL's gives an integer.
            ("sign", ..) if self.language == Language::Hlsl => {
                return Ok(Expression::call(&self.type_name(&ty), &[Expression::call(name, &args, ty.clone())], ty));
            }
            ("saturate", ..) if self.language == Language::Glsl => {
                args.extend([0, 1].map(|end| Expression::literal(end, Scalar::Float)));
                "clamp"
            }
            ("atan2", ..) => self.either("atan", "atan2"),
            ("faceForward", ..) => "faceforward",
            ("fract", ..) => self.either("fract", "frac"),
            ("inverseSqrt", ..) => self.either("inversesqrt", "rsqrt"),
            ("mix", ..) => self.either("mix", "lerp"),
            ("round", ..) => self.either("roundEven", "round"),
            _ if takes_whole_numbers || name == "saturate" || ALIKE.split(' ').any(|alike| alike == name) => name,
            _ => return Err(unknown()),
        };
        Ok(Expression::call(function, &args, ty))
    }

    fn select(&mut self, args: [Expression; 3]) -> Expression {
        let [no, yes, condition] = &args;
        let ty = no.ty.clone();
        if condition.ty.width() == 1 {
            let [no, yes, condition] = [no, yes, condition].map(|part| part.held(Grip::Or));
            Expression::new(format!("{condition} ? {yes} : {no}"), ty, Grip::Choice)
        } else if self.language == Language::Glsl && ty.scalar().concrete() == Scalar::Float {
            Expression::call("mix", &args, ty)
        } else {
            // Old HLSL has only `?:` for vectors, and new HLSL only `select`.
            self.per_component("choose", "c.# ? b.# : a.#", &args)
        }
    }

    fn bitcast(&mut self, value: Expression, ty: Type) -> Expression {
        use Scalar::{Float, Int, Uint};
        let is_wide = value.whole.is_some_and(|whole| whole > i32::MAX.into());
        let value = if is_wide { self.converted(value, Uint) } else { value };
        let function = match (value.ty.scalar().concrete(), ty.scalar()) {
            (Float, Int) => self.either("floatBitsToInt", "asint"),
            (Float, Uint) => self.either("floatBitsToUint", "asuint"),
            (Int, Float) => self.either("intBitsToFloat", "asfloat"),
            (Uint, Float) => self.either("uintBitsToFloat", "asfloat"),
            _ => return self.constructed(ty, vec![value]),
        };
        Expression::call(function, &[value], ty)
    }
}
