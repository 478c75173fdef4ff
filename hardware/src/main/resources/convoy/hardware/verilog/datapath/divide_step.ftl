<#--
  One step of non-restoring division. `remainder` is signed, and a negative one is short by one divisor.
  The dividend leaves `quotient` at the top as the quotient enters it at the bottom.
-->
wire [${w}:0] term = {1'b0, divisor} ^ {${w + 1}{~remainder[${w}]}};
wire [${w + 1}:0] sum = {remainder[${w - 1}:0], quotient[${n - 1}], 1'b1} + {term, ~remainder[${w}]};
wire [${w}:0] next_remainder = sum[${w + 1}:1];
wire [${n - 1}:0] next_quotient = {quotient[${n - 2}:0], ~sum[${w + 1}]};
wire [${w - 1}:0] next_divisor = divisor;
