; A work group of four items as pocl replicates it: each updates a cell of its own, which only the !wi tags say.
; Call it from work-items.c.

define void @work_group(ptr %cells, ptr %order) noinline {
  %slot0 = getelementptr i32, ptr %order, i32 0
  %index0 = load i32, ptr %slot0, align 4, !wi !0
  %cell0 = getelementptr i32, ptr %cells, i32 %index0
  %old0 = load i32, ptr %cell0, align 4, !wi !0
  %new0 = add i32 %old0, 1
  store i32 %new0, ptr %cell0, align 4, !wi !0

  %slot1 = getelementptr i32, ptr %order, i32 1
  %index1 = load i32, ptr %slot1, align 4, !wi !1
  %cell1 = getelementptr i32, ptr %cells, i32 %index1
  %old1 = load i32, ptr %cell1, align 4, !wi !1
  %new1 = add i32 %old1, 2
  store i32 %new1, ptr %cell1, align 4, !wi !1

  %slot2 = getelementptr i32, ptr %order, i32 2
  %index2 = load i32, ptr %slot2, align 4, !wi !2
  %cell2 = getelementptr i32, ptr %cells, i32 %index2
  %old2 = load i32, ptr %cell2, align 4, !wi !2
  %new2 = add i32 %old2, 3
  store i32 %new2, ptr %cell2, align 4, !wi !2

  %slot3 = getelementptr i32, ptr %order, i32 3
  %index3 = load i32, ptr %slot3, align 4, !wi !3
  %cell3 = getelementptr i32, ptr %cells, i32 %index3
  %old3 = load i32, ptr %cell3, align 4, !wi !3
  %new3 = add i32 %old3, 4
  store i32 %new3, ptr %cell3, align 4, !wi !3

  ret void
}

!0 = !{!"WI_data", !4, !{!"WI_xyz", i32 0, i32 0, i32 0}}
!1 = !{!"WI_data", !4, !{!"WI_xyz", i32 1, i32 0, i32 0}}
!2 = !{!"WI_data", !4, !{!"WI_xyz", i32 2, i32 0, i32 0}}
!3 = !{!"WI_data", !4, !{!"WI_xyz", i32 3, i32 0, i32 0}}
!4 = !{!"WI_region", i32 0}
