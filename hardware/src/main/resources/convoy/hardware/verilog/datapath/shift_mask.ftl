<#-- Turns a rotation into a shift: the bits that came round are replaced, or all of them if `clear` is set. -->
wire [${w - 1}:0] mask = left ? {${w}{1'b1}} << count : {${w}{1'b1}} >> count;
wire [${w - 1}:0] kept = (mask | {${w}{rotate}}) & {${w}{~clear}};
wire [${w - 1}:0] result = rotated & kept | {${w}{fill}} & ~kept;
