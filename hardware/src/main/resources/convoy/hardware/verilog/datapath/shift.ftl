<#-- Shifts `a` by `count` in one direction, two bits of the count at a time: a LUT chooses among four. -->
<#assign previous = "a">
<#list 0..<length(w - 1) as bit>
<#if bit % 2 == 0>
<#assign step = power(bit) ways = (bit + 1 < length(w - 1))?then(4, 2)>
<#function moved by>
  <#if by == 0><#return previous></#if>
  <#if direction == "left"><#return "{${previous}[${w - 1 - by}:0], ${by}'b0}"></#if>
  <#return "{" + (direction == "right")?then("{${by}{fill}}", "${previous}[${by - 1}:0]") + ", ${previous}[${w - 1}:${by}]}">
</#function>
wire [${w - 1}:0] by${step} =
  <#if ways == 4>count[${bit + 1}] ? (count[${bit}] ? ${moved(3 * step)} : ${moved(2 * step)}) : </#if>
  count[${bit}] ? ${moved(step)} : ${previous};
<#assign previous = "by${step}">
</#if>
</#list>
wire [${w - 1}:0] result = ${previous};
