<#assign word = range(file.width) depth = power(indexBits) bankBits = length(writes?size - 1)>
<#function isZero number><#return writes?size == 0 || (file.zeroRegister && number == 0)></#function>
<#function hits write number><#return write.load + (file.size > 1)?then(" && ${write.index} == ${indexBits}'d${number}", "")></#function>
<#function lowBit signal width><#return (width > 1)?then("${signal}[0]", signal)></#function>
<#function register number><#return isZero(number)?then("${file.width}'b0", "r${number}")></#function>
<#-- The registers from `low` on, below `high`, as a tree of multiplexers. -->
<#function pick index low high>
  <#if high - low == 1><#return register(low)></#if>
  <#local bit = length(high - low - 1) - 1 middle = low + power(bit)>
  <#return "(${(indexBits > 1)?then('${index}[${bit}]', index)} ? ${pick(index, middle, high)} : ${pick(index, low, middle)})">
</#function>
<@generated/>
//
// The ${what} ${title}: ${file.size} x ${file.width} bits.<#if file.zeroRegister> Register 0 is always zero.</#if>
module ${name} (
<@ports pins/>
);
<#if inRam>
<#if (writes?size > 1)>
  // LUT RAM has one write port, so each port has a bank, and a table says which bank has a register's latest value.
  reg ${range(bankBits)}latest [0:${depth - 1}];
</#if>
<#list writes as write>
  (* ram_style = "distributed" *) reg ${word}bank${write?index} [0:${depth - 1}];
</#list>

  integer i;
  initial
    for (i = 0; i < ${depth}; i = i + 1) begin
<#if (writes?size > 1)>
      latest[i] = ${bankBits}'d0;
</#if>
<#list writes as write>
      bank${write?index}[i] = ${file.width}'b0;
</#list>
    end

<#if file.zeroRegister>
  // The reset clears register 0 through the first port, so that no read needs a mask.
  wire ${range(indexBits)}first_index = reset ? ${indexBits}'d0 : ${writes[0].index};
</#if>
  always @(posedge clk) begin
<#list writes as write>
<#assign clears = file.zeroRegister && write?is_first index = clears?then("first_index", write.index)>
    if (<#if clears>reset || </#if>run && ${write.load}<#if file.zeroRegister> && ${write.index} != ${indexBits}'d0</#if>) begin
      bank${write?index}[${index}] <= <#if clears>reset ? ${file.width}'b0 : </#if>${fit(write.data, write.width, file.width)};
<#if (writes?size > 1)>
      latest[${index}] <= ${bankBits}'d${write?index};
</#if>
    end
</#list>
  end

<#list reads as read>
  assign ${read.data} = <#list writes?reverse as write><#assign bank = writes?size - 1 - write?index><#if (bank > 0)>latest[${read.index}] == ${bankBits}'d${bank} ? </#if>bank${bank}[${read.index}]<#sep> : </#list>;
</#list>
<#else>
<#list 0..<file.size as number>
<#if !isZero(number)>
  reg ${word}r${number};
  always @(posedge clk)
    if (reset) r${number} <= ${file.width}'b0;
<#list writes as write>
    else if (run && ${hits(write, number)}) r${number} <= ${fit(write.data, write.width, file.width)};
</#list>

</#if>
</#list>
<#list reads as read>
  assign ${read.data} = ${pick(read.index, 0, file.size)};
</#list>
</#if>
<#list guards as guard>
<#assign bit = "bit${guard.index}">

<#if isZero(guard.index)>
  assign ${guard.pin} = 1'b0;
<#else>
  // Bit 0 of register ${guard.index}, as it <#if (guard.age < 0)>will be in the next cycle<#elseif guard.age == 0>is<#else>was ${guard.age} cycle${(guard.age == 1)?then("", "s")} ago</#if>.
<#if inRam>
  reg ${bit}_age0;
<#else>
  wire ${bit}_age0 = ${lowBit("r${guard.index}", file.width)};
</#if>
<#if inRam || (guard.age < 0)>
  wire ${bit}_next = <#list writes as write>run && ${hits(write, guard.index)} ? ${lowBit(write.data, write.width)} : </#list>${bit}_age0;
</#if>
<#if inRam>
  always @(posedge clk) ${bit}_age0 <= !reset && ${bit}_next;
</#if>
<#list 1..<[guard.age + 1, 1]?max as age>
  reg ${bit}_age${age};
  always @(posedge clk)
    if (reset) ${bit}_age${age} <= 1'b0;
    else if (run) ${bit}_age${age} <= ${bit}_age${age - 1};
</#list>
  assign ${guard.pin} = ${bit}_${(guard.age < 0)?then("next", "age${guard.age}")};
</#if>
</#list>
endmodule
