/** What a simulated program gets from outside: arguments, standard input, files and a clock. */
package convoy.common.host;
