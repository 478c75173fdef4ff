<#-- Moves a subnormal's leading bit to the top. The exponent becomes signed. -->
<@leading_zeros "significand" m + 1/>
wire [${m}:0] normalized = significand << count;
wire [${e + 1}:0] scale = {2'b0, exponent} - ${widen("count", length(m), e + 2)};
