<#-- a * b from the product of the significands, up to the rounding. -->
<#assign w = 2 * m + 2>
wire sign = a_sign ^ b_sign;
wire [${e + 1}:0] exponents = {2'b0, a_exponent} + {2'b0, b_exponent};
wire [${e + 1}:0] top_exponent = exponents - ${e + 2}'d${bias - 1};
<#-- The product of two subnormals rounds to zero, so the search can end halfway. -->
wire [${m + 2}:0] marked = {product[${w - 1}:${m}], 1'b1};
<@leading_zeros "marked" m + 3/>
wire [${w - 1}:0] normalized = product << count;
wire [${e + 1}:0] exponent = top_exponent - ${widen("count", length(m + 2), e + 2)};
wire [${m + 2}:0] significand = {normalized[${w - 1}:${m}], |normalized[${m - 1}:0]};

wire invalid = a_infinite & b_zero | a_zero & b_infinite;
wire infinite = a_infinite | b_infinite;
