; What Clang makes of Objective-C with -fobjc-arc, for counting-runtime.c.

define ptr @make() noinline {
  %object = call ptr @create()
  %result = tail call ptr @llvm.objc.autoreleaseReturnValue(ptr %object)
  ret ptr %result
}

define void @retained() noinline {
  %object = call ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  call void (...) @llvm.objc.clang.arc.noop.use(ptr %object)
  call void @use(ptr %object)
  call void (...) @llvm.objc.clang.arc.use(ptr %object)
  call void @llvm.objc.release(ptr %object)
  ret void
}

define void @claimed() noinline optnone {
  %object = call ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue) ]
  ret void
}

; As a tail call it would never come back to retain.
define ptr @returned() noinline {
  %object = tail call ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  ret ptr %object
}

; The normal edge is critical.
define void @joined(i32 %made, ptr %other) noinline personality ptr @__gnu_objc_personality_v0 {
entry:
  %making = icmp ne i32 %made, 0
  br i1 %making, label %call, label %join
call:
  %new = invoke ptr @make() [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
      to label %join unwind label %pad
join:
  %object = phi ptr [ %new, %call ], [ %other, %entry ]
  call void @use(ptr %object)
  call void @llvm.objc.release(ptr %object)
  ret void
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

@slot = global ptr null

define void @set(ptr %new) noinline {
  %kept = call ptr @llvm.objc.retain(ptr %new)
  %old = load ptr, ptr @slot
  store ptr %new, ptr @slot
  call void @llvm.objc.release(ptr %old)
  ret void
}

define ptr @get() noinline {
  %object = load ptr, ptr @slot
  %kept = call ptr @llvm.objc.retain(ptr %object)
  %result = tail call ptr @llvm.objc.autoreleaseReturnValue(ptr %kept)
  ret ptr %result
}

; Contraction fuses the calls in @set and in @get. The retain here has the older form, without a bundle.
define void @fused() noinline {
  %first = call ptr @create()
  store ptr %first, ptr @slot
  call void @set(ptr %first)
  call void asm sideeffect "mov\09fp, fp\09\09// marker for objc_retainAutoreleaseReturnValue", ""()
  %got = call ptr @get()
  %kept = call ptr @llvm.objc.retainAutoreleasedReturnValue(ptr %got)
  call void @llvm.objc.release(ptr %kept)
  call void @llvm.objc.release(ptr %first)
  ret void
}

; As a loop it would retain once.
define ptr @descend(i32 %depth) noinline {
entry:
  %last = icmp eq i32 %depth, 0
  br i1 %last, label %bottom, label %deeper
bottom:
  %new = call ptr @create()
  ret ptr %new
deeper:
  %less = sub i32 %depth, 1
  %object = call ptr @descend(i32 %less) [ "clang.arc.attachedcall"(ptr @llvm.objc.retainAutoreleasedReturnValue) ]
  ret ptr %object
}

define void @recursive(i32 %depth) noinline {
  %object = call ptr @descend(i32 %depth)
  call void @llvm.objc.release(ptr %object)
  call void @llvm.objc.release(ptr %object)
  call void @llvm.objc.release(ptr %object)
  ret void
}

define internal ptr @make_inline() alwaysinline {
  %object = call ptr @create()
  %result = tail call ptr @llvm.objc.autoreleaseReturnValue(ptr %object)
  ret ptr %result
}

; The retain outlasts the inlining of its call. Here it is not named as an intrinsic.
define void @inlined() noinline {
  %object = call ptr @make_inline() [ "clang.arc.attachedcall"(ptr @objc_retainAutoreleasedReturnValue) ]
  call void @use(ptr %object)
  call void @llvm.objc.release(ptr %object)
  ret void
}

declare ptr @create()
declare void @use(ptr)
declare i32 @__gnu_objc_personality_v0(...)
declare ptr @objc_retainAutoreleasedReturnValue(ptr)
declare ptr @llvm.objc.retain(ptr)
declare void @llvm.objc.release(ptr)
declare ptr @llvm.objc.autoreleaseReturnValue(ptr)
declare ptr @llvm.objc.retainAutoreleasedReturnValue(ptr)
declare ptr @llvm.objc.unsafeClaimAutoreleasedReturnValue(ptr)
declare void @llvm.objc.clang.arc.noop.use(...)
declare void @llvm.objc.clang.arc.use(...)

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"clang.arc.retainAutoreleasedReturnValueMarker", !"mov\09r7, r7"}
