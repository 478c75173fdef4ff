package convoy.common.operation;

import convoy.common.operation.Operation.Operand;
import convoy.common.operation.Operation.OperandType;
import convoy.common.operation.Operation.Property;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The operations that every job knows without an operation file. */
final class BaseOperations {
    /**
     * A row is {@code inputs > outputs : traits : names}. An operand is a type letter (signed, unsigned, float, raw,
     * or address) and its bits, then {@code *n} for n alike. The trait {@code swap} lets the first two inputs
     * commute, {@code swap23} the second and third, and all operations with the same {@code state=x} share
     * state. A name may list alternatives in braces.
     */
    private static final String TABLE = """
            s32*2 > s32 : swap : add mul mulhi min max
            s32*2 > s32 : : sub div mod rem shl{1,2}add
            s32 u32 > s32 : : mulhisu shl shr
            u32*2 > u32 : swap : and ior xor minu maxu mulhiu
            u32*2 > u32 : : divu modu remu andn shru rotl rotr lmbd
            s32*2 > s32*2 : : addsub
            s32*3 > s32 : swap23 : mac
            s32 > s32 : : neg abs sx{b,q,h}w truncwh {shl,shr,shru}{1,2,4,8,16}_32
            u32 > u32 : : not
            s32*2 > u1 : swap : eq ne
            s32*2 > u1 : : {g,l}{t,e}
            u32*2 > u1 : : {g,l}{t,e}u
            r32*2 u32 > r32 : : select
            r32 > r32*2 : : bcast2
            r32 > r32*4 : : bcast4
            r32 > r32*8 : : bcast8
            s64*2 > s64 : swap : {add,mul,min,max,eq,ne}64
            s64*2 > s64 : : {sub,div,mod,shl,shr,gt,ge,lt,le}64 shl{1,2,3}add64
            u64*2 > u64 : swap : {and,ior,xor,minu,maxu}64
            u64*2 > u64 : : {divu,modu,shru,rotl,rotr,gtu,geu,ltu,leu}64
            s64*3 > s64 : swap23 : mac64
            s64 > s64 : : {neg,abs,sxb,sxq,sxh,sxw}64 shr{1,2,4,8,16,32}_64
            u64 > u64 : : not64 zxw64 {shl,shru}{1,2,4,8,16,32}_64 apc
            r64*2 u64 > r64 : : select64
            a32 > s32 : reads_memory : ld8 ld16 ldq ldh
            a32 > u32 : reads_memory : ldu8 ldu16 ldqu ldhu
            a32 > r32 : reads_memory : ld32 ldu32 ldw
            a32 > r64 : reads_memory : ld64 ldd
            a32 r8 > : writes_memory : st8 stq
            a32 r16 > : writes_memory : st16 sth
            a32 r32 > : writes_memory : st32 stw
            a32 r64 > : writes_memory : st64 std
            u32 s32 > s32 : reads_memory : ald8 ald16
            u32 s32 > u32 : reads_memory : aldu8 aldu16 ald32
            u32 s32 u32 > : writes_memory : ast{8,16,32}
            a32 > r32*2 : reads_memory : ld{w,h,hu,q,qu}2
            a32 > r32*4 : reads_memory : ld{w,h,hu,q,qu}4
            a32 > r32*8 : reads_memory : ld{w,h,hu,q,qu}8
            a32 r32*2 > : writes_memory : st{w,h,q}2
            a32 r32*4 > : writes_memory : st{w,h,q}4
            a32 r32*8 > : writes_memory : st{w,h,q}8
            u64 > : control_flow branch : jump jumpr
            u64 > : control_flow call : call callr
            u64*2 > : control_flow call swap : calla
            r32 s32 > : control_flow branch : b{z,nz}{,r}
            r1 s32 > : control_flow branch : bz1 bnz1
            s32*3 > : control_flow branch : b{eq,ne,gt,ge,lt,le}{,r}
            u32*2 s32 > : control_flow branch : b{gt,ge,lt,le}u{,r}
            u32*2 > : side_effects control_flow : hwloop
            r8 > : side_effects : stdout
            r32 > : side_effects : sleep
            u32 > : : leds
            u32 > u32 : side_effects : ecc lcc rtc rtimer
            u32 > r32 : side_effects state=stream_in : stream_in
            u32 > u32 : state=stream_in : stream_in_status
            r32 > : side_effects state=stream_out : stream_out
            r32 > r32 : side_effects state=stream_out : stream_out_status
            u32 > u32 : side_effects : read_{switch,button}_state{,_all}
            s32 > u32 : side_effects : avalon_read_irq
            u32 > r32 : side_effects reads_memory : avalon_ld{w,hu}
            u32 > s32 : side_effects reads_memory : avalon_ld{h,q}
            u32 > u32 : side_effects reads_memory : avalon_ldqu
            u32 r32 > : side_effects writes_memory : avalon_st{w,h}
            u32 s32 > : side_effects writes_memory : avalon_stq
            u32*2 > : reads_memory state=implicit : i{ld,st}_init
            r1 > s32 : reads_memory state=implicit : ild{,u}{8,32}
            r32 > : writes_memory state=implicit : ist{8,32}
            r32 > s32 : reads_memory writes_memory state=implicit : ildu32_ist8 ild{,u}32_ist32
            f32*2 > f32 : swap : addf mulf
            f32*2 > f32 : : {sub,div,min,max}f
            f32 > f32 : : {neg,abs,sqrt}f
            f32*3 > f32 : swap23 : macf msuf
            f32*2 > u1 : swap : {eq,ne}{,u}f ordf uordf
            f32*2 > u1 : : {gt,ge,lt,le}{,u}f
            f64*2 > f64 : swap : addd muld
            f64*2 > f64 : : subd divd
            f64 > f64 : : {neg,abs,sqrt}d
            f64*3 > f64 : swap23 : macd msud
            f64*2 > u1 : swap : {eq,ne}{,u}d ordd uordd
            f64*2 > u1 : : {gt,ge,lt,le}{,u}d
            f16*2 > f16 : swap : addh mulh
            f16*2 > f16 : : {sub,div,min,max}h
            f16 > f16 : : {neg,abs,sqrt,invsqrt,square}h
            f16*3 > f16 : swap23 : mach msuh
            f16*2 > u1 : swap : eqh neh neuh
            f16*2 > u1 : : {gt,ge,lt,le}h
            s32 > f32 : : cif
            u32 > f32 : : cifu
            f32 > s32 : : cfi
            f32 > u32 : : cfiu
            s64 > f64 : : cld
            u64 > f64 : : cldu
            f64 > s64 : : cdl
            f64 > u64 : : cdlu
            f32 > f64 : : cfd
            f64 > f32 : : cdf
            f32 > f16 : : cfh
            f16 > f32 : : chf
            s32 > f16 : : cih
            u32 > f16 : : cihu
            f16 > s32 : : chi
            f16 > u32 : : chiu
            s16 > f16 : : csh
            u16 > f16 : : cshu
            f16 > s16 : : chs
            f16 > u16 : : chsu
            """;

    static final SortedMap<String, Operation> BY_NAME = parse();

    private BaseOperations() {}

    private static SortedMap<String, Operation> parse() {
        SortedMap<String, Operation> operations = new TreeMap<>();
        Map<String, List<String>> states = new TreeMap<>();
        for (String row : TABLE.split("\n", -1)) {
            if (!row.isEmpty()) {
                addRow(row.replace('>', ':').split(":", -1), operations, states);
            }
        }
        for (List<String> group : states.values()) {
            group.forEach(name -> operations.computeIfPresent(name, (unused, alone) -> sharingState(alone, group)));
        }
        return Collections.unmodifiableSortedMap(operations);
    }

    private static Operation sharingState(Operation operation, List<String> group) {
        List<String> others = group.stream()
                .filter(name -> !name.equals(operation.name()))
                .sorted()
                .toList();
        return new Operation(
                operation.name(), operation.inputs(), operation.outputs(), operation.properties(), others, List.of());
    }

    private static void addRow(String[] columns, Map<String, Operation> operations, Map<String, List<String>> states) {
        List<Property> properties = new ArrayList<>();
        List<String> group = new ArrayList<>();
        int firstSwapped = 0;
        for (String trait : words(columns[2])) {
            if (trait.startsWith("swap")) {
                firstSwapped = trait.equals("swap") ? 1 : 2;
            } else if (trait.startsWith("state=")) {
                group = states.computeIfAbsent(trait, unused -> new ArrayList<>());
            } else {
                properties.add(Property.valueOf(trait.toUpperCase(Locale.ROOT)));
            }
        }
        List<Operand> inputs = operands(columns[0], firstSwapped);
        List<Operand> outputs = operands(columns[1], 0);
        Deque<String> names = new ArrayDeque<>(words(columns[3]));
        while (!names.isEmpty()) {
            String name = names.pop();
            int open = name.indexOf('{');
            int close = name.indexOf('}');
            if (open < 0) {
                operations.put(
                        name, new Operation(name, inputs, outputs, List.copyOf(properties), List.of(), List.of()));
                group.add(name);
                continue;
            }
            for (String alternative : name.substring(open + 1, close).split(",", -1)) {
                names.push(name.substring(0, open) + alternative + name.substring(close + 1));
            }
        }
    }

    private static List<Operand> operands(String column, int firstSwapped) {
        List<Operand> operands = new ArrayList<>();
        for (String word : words(column)) {
            String[] bitsAndCount = word.substring(1).split("\\*", -1);
            int count = bitsAndCount.length == 1 ? 1 : Integer.parseInt(bitsAndCount[1]);
            OperandType type =
                    switch (word.charAt(0)) {
                        case 's' -> OperandType.SIGNED;
                        case 'u', 'a' -> OperandType.UNSIGNED;
                        case 'f' -> OperandType.FLOAT;
                        default -> OperandType.RAW;
                    };
            for (int i = 0; i < count; i++) {
                int number = operands.size() + 1;
                boolean swaps = firstSwapped > 0 && (number == firstSwapped || number == firstSwapped + 1);
                List<Integer> partner = swaps ? List.of(2 * firstSwapped + 1 - number) : List.of();
                operands.add(new Operand(type, Integer.parseInt(bitsAndCount[0]), 1, word.charAt(0) == 'a', partner));
            }
        }
        return List.copyOf(operands);
    }

    private static List<String> words(String column) {
        return column.isBlank() ? List.of() : List.of(column.strip().split(" ", -1));
    }
}
