library ieee;
use ieee.std_logic_1164.all;
use ieee.std_logic_arith.all;
use work.${entity}_imem_mau.all;

package ${entity}_imem_image is

  type std_logic_imem_matrix is array (natural range <>) of std_logic_vector(IMEMMAUWIDTH-1 downto 0);

  constant imem_array : std_logic_imem_matrix := (
${words});

end ${entity}_imem_image;
