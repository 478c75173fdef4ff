<#-- The low 32 bits of a, cut toward zero. Out of range it is what x86 gives: the least `signed_result`, or else 0. -->
<#assign x = 9>
wire [${x - 1}:0] shift = ${x}'d${bias + m + 32} - ${widen("a_exponent", e, x)};
wire [${m + 32}:0] shifted = {a_significand, 32'b0} >> shift[5:0];
wire vanishes = a_special | (|shift[${x - 1}:6]);
wire [31:0] magnitude = (vanishes ? 32'b0 : shifted[31:0]) ^ {32{a_sign}};
wire [31:0] whole = magnitude + {31'b0, a_sign};
wire [${x - 1}:0] room = ${x}'d${bias + 30} - ${widen("a_exponent", e, x)};
wire overflow = signed_result & (a_special | room[${x - 1}]);
wire [31:0] result = overflow ? 32'h80000000 : whole;
