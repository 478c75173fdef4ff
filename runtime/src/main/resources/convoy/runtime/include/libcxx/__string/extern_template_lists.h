/* No member of basic_string is compiled beforehand, so each program instantiates those that it uses. */
#pragma once

#define _LIBCPP_STRING_V1_EXTERN_TEMPLATE_LIST(declare, character)
#define _LIBCPP_STRING_UNSTABLE_EXTERN_TEMPLATE_LIST(declare, character)
