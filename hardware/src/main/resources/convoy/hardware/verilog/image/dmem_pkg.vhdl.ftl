library ieee;
use ieee.std_logic_1164.all;
use ieee.std_logic_arith.all;

package ${entity}_dmem_image is

  type std_logic_dmem_matrix is array (natural range <>) of std_logic_vector(${width}-1 downto 0);

  constant dmem_array : std_logic_dmem_matrix := (
${words});

end ${entity}_dmem_image;
