; The intrinsics that mix a float with an integer, in half precision and with exponents of odd widths.
@format = constant [25 x i8] c"%d %d %d %d %d %d %d %d\0A\00"
@half = global half 2.0
@three = global i32 3
@minus = global i16 -1
@huge = global i64 -4294967296
declare i32 @printf(ptr, ...)

define i32 @main() {
  %h = load volatile half, ptr @half
  %three = load volatile i32, ptr @three
  %minus = load volatile i16, ptr @minus
  %huge = load volatile i64, ptr @huge
  %f = fpext half %h to float
  %d = fpext half %h to double

  %a = call half @llvm.ldexp.f16.i32(half %h, i32 %three)
  %b = call half @llvm.powi.f16.i32(half %h, i32 %three)
  %c = call float @llvm.ldexp.f32.i16(float %f, i16 %minus)
  %e = call double @llvm.ldexp.f64.i64(double %d, i64 %huge)
  %g = call double @llvm.powi.f64.i32(double %d, i32 %three)
  %parts = call {half, i32} @llvm.frexp.f16.i32(half %a)
  %fraction = extractvalue {half, i32} %parts, 0
  %exponent = extractvalue {half, i32} %parts, 1
  %scaled = fmul half %fraction, 100.0
  %k = call float @llvm.powi.f32.i32(float %f, i32 %exponent)

  %ai = fptosi half %a to i32
  %bi = fptosi half %b to i32
  %ci = fptosi float %c to i32
  %ei = fptosi double %e to i32
  %gi = fptosi double %g to i32
  %si = fptosi half %scaled to i32
  %ki = fptosi float %k to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %ai, i32 %bi, i32 %ci, i32 %ei, i32 %gi, i32 %si, i32 %exponent, i32 %ki)
  ret i32 0
}
