/** Reading the files that users bring, safely and with errors that name the place. */
package convoy.common.io;
